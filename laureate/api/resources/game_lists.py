"""Lists of games. Each filter has a way in that does not walk the ladder."""

from collections.abc import Iterable, Iterator

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from ladder.actions.games import with_external_id
from ladder.models import Batch, Game, Ladder, Seat
from ladder.ratings.careers import Career
from ladder.ratings.timeline import latest_before, place_of
from ladder.replay.scheduling import stale_ladders
from ladder.scopes import Scope
from laureate.api.endpoints import Endpoint, reads
from laureate.api.errors import Missing
from laureate.api.fields import Text, Values
from laureate.api.finding import ladder_at, player_asked_for, tournament_at
from laureate.api.paging import PageQuery, SpanQuery, page_by_id, page_of, paged, place_in_time
from laureate.api.resources.game_replies import GameSerializer, shown_games
from laureate.api.resources.rivalries import RivalryQuery, rivalry_at


class GameQuery(SpanQuery):
    ladder = Text(required=False)
    player = Text("A slug or a name.", required=False)
    tournament = Text("A slug.", required=False)
    external_id = Text("The id that the game was recorded with.", required=False)
    status = serializers.ChoiceField(
        ["finished", "in_progress", "any"],
        required=False,
        help_text="`any` takes in void games too. It is the default with `external_id`, "
        "and `finished` is otherwise.",
    )


class MeetingsQuery(SpanQuery, RivalryQuery):
    pass


def page_of_games(request: Request, query: Values, selections: Iterable[QuerySet[Game]]) -> Values:
    if "since" in query:
        selections = (games.filter(played_at__gte=query["since"]) for games in selections)
    ids = latest_before(selections, place_in_time(query), query["limit"] + 1)
    return page_of(
        request,
        shown_games(ids),
        query["limit"],
        lambda game: place_of(game["row"]),
    )


def selections_for(query: Values) -> Iterator[QuerySet[Game]]:
    """The games that `GameQuery` asks for, a ladder at a time."""
    ladders = [ladder_at(query["ladder"], "ladder")] if "ladder" in query else Ladder.objects.all()
    player = player_asked_for(query["player"], "player") if "player" in query else None
    tournament = tournament_at(query["tournament"], "tournament") if "tournament" in query else None
    status = query.get("status", "any" if "external_id" in query else "finished")
    games = {
        "finished": Game.objects.counted(),
        "in_progress": Game.objects.in_progress(),
        "any": Game.objects.all(),
    }[status]
    if player:
        games = games.filter(Exists(Seat.objects.filter(game=OuterRef("pk"), player=player)))
    if tournament:
        games, ladders = (
            games.filter(tournament=tournament),
            [x for x in ladders if x == tournament.ladder],
        )
    stale = set(stale_ladders()) if player else set()

    for ladder in ladders:
        if "external_id" in query:
            if game := with_external_id(ladder, query["external_id"]):
                yield games.filter(pk=game.pk)
        elif tournament:
            yield games
        elif player and status == "finished" and ladder not in stale:
            career = Career(Scope(ladder), player, place_in_time(query))
            yield games.filter(pk__in=[entry.game for entry in career[: query["limit"] + 1]])
        elif player and status != "in_progress":
            yield games.filter(ladder=ladder).played_by(player)
        else:
            yield games.filter(ladder=ladder)


class Meetings(Endpoint):
    @reads("list_meetings", paged(GameSerializer), MeetingsQuery)
    def get(self, request: Request, query: Values, slug: str, other: str) -> Values:
        """List the games of a rivalry, newest first."""
        rivalry, at = rivalry_at(slug, other, query), place_in_time(query).at
        # Enough for a page, and whatever shares a time with either end of it.
        earliest = rivalry.times[rivalry.times < at][-query["limit"] - 1 :].min(initial=at)
        ids = rivalry.game_ids[np.logical_and(earliest <= rivalry.times, rivalry.times <= at)]
        return page_of_games(request, query, [Game.objects.filter(pk__in=ids.tolist())])


class ImportedGames(Endpoint):
    @reads("list_imported_games", paged(GameSerializer), PageQuery)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """List the games of an import, void ones too, in order of id.

        The change feed gives the import's id as `batch`.
        """
        batch = Batch.objects.filter(pk=id, is_published=True).first()
        if batch is None:
            raise Missing(_("There is no import %d.") % id)
        page = page_by_id(request, Game.including_unpublished.filter(batch=batch).only("pk"), query)
        return page | {"results": shown_games([game.pk for game in page["results"]])}
