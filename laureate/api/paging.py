"""Pages that start from the last thing seen, so that nothing shifts and depth costs nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import remove_query_param, replace_query_param

from core.arrays import to_micros
from core.counters import LARGEST_ID
from ladder.kinds.checks import EARLIEST
from ladder.ratings.timeline import Place
from laureate.api.fields import LATEST, From, Output, Query, Until, Values, whole

USUAL_LIMIT = 50
HIGHEST_LIMIT = 500

Item = TypeVar("Item")


class Cursor(serializers.RegexField):
    """A few whole numbers, joined by underscores."""

    def __init__(self, numbers: int = 1) -> None:
        pattern = "_".join(["-?[0-9]{1,19}"] * numbers)
        super().__init__(f"^{pattern}$", required=False, help_text="From a page's `next`.")

    def run_validation(self, *args: Any) -> Any:
        return [int(number) for number in super().run_validation(*args).split("_")]


def limit_field() -> serializers.IntegerField:
    return whole(HIGHEST_LIMIT, lowest=1, default=USUAL_LIMIT, help_text="The size of a page.")


class PageQuery(Query):
    limit = limit_field()
    cursor = Cursor()


class SpanQuery(PageQuery):
    cursor = Cursor(2)
    since = From(required=False, help_text="Games played at this time or later.")
    until = Until(required=False, help_text="Games played by this time, or by the end of this day.")


class Page(Output):
    next = serializers.CharField(allow_null=True, help_text="The address of the next page.")


@cache
def paged(item: type[Output]) -> type[Page]:
    """A page that has nothing but `results`. The schema calls a page of games `GamePage`."""
    name = item.__name__.replace("Serializer", "PageSerializer")
    return type(name, (Page,), {"results": item(many=True)})


def link_from(request: Request, *cursor: int) -> str:
    address = request.build_absolute_uri()
    for start in ("offset", "around"):
        address = remove_query_param(address, start)
    return replace_query_param(address, "cursor", "_".join(map(str, cursor)))


def page_of(
    request: Request, found: Sequence[Item], limit: int, cursor: Callable[[Item], Sequence[int]]
) -> Values:
    """`found` holds one item more than `limit` if there is a next page."""
    link = link_from(request, *cursor(found[limit - 1])) if len(found) > limit else None
    return {"next": link, "results": found[:limit]}


def page_by_id(request: Request, rows: QuerySet[Any], query: Values) -> Values:
    def cursor(row: Model) -> list[int]:
        return [row.pk]

    [last], limit = query.get("cursor", [0]), query["limit"]
    rows = rows.filter(pk__gt=min(max(last, 0), LARGEST_ID)).order_by("pk")
    return page_of(request, list(rows[: limit + 1]), limit, cursor)


def page_by_position(request: Request, rows: Any, query: Values) -> Values:
    """For a list that is worked out whole, and so has no last thing seen to go on from."""
    [position] = query.get("cursor", [0])
    start = min(max(position, 0), LARGEST_ID)
    stop = start + query["limit"]
    link = link_from(request, stop) if stop < len(rows) else None
    return {"next": link, "results": rows[start:stop]}


def place_in_time(query: Values) -> Place:
    """Where a list that runs back in time starts: at its cursor, its `until`, or the top."""
    top = Place(to_micros(query.get("until", LATEST)) + 1, 0)
    at, sequence = query.get("cursor", top)
    return min(top, Place(max(at, to_micros(EARLIEST) - 1), sequence))
