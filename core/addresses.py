from functools import lru_cache

from django.urls import reverse


@lru_cache(maxsize=4096)
def address_of(route: str, *values: str | int) -> str:
    """For links in lists. A page has dozens, and `reverse` is slow."""
    return reverse(route, args=values)
