from collections.abc import Collection
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import ngettext

from players.models import Player


class Post(NamedTuple):
    title: str
    text: str = ""
    url: str = ""
    players: Collection[Player] = ()  # Those whom it names, so that erasing one can find it.


def site_url(path: str) -> str:
    """Nothing, on a site that has no public address."""
    return settings.PUBLIC_URL and settings.PUBLIC_URL + path


def first_few(lines: list[str], most: int) -> list[str]:
    if (count := len(lines) - most) <= 0:
        return lines
    return [*lines[:most], ngettext("%(count)d more", "%(count)d more", count) % {"count": count}]
