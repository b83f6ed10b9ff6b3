"""Places in tournaments: those that are stored, with those that have changed since."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from desk.honours.models import FinalPlace
from desk.honours.staleness import (
    current_bookmark,
    is_up_to_date,
    stale_tournaments,
    stored_bookmarks,
)
from ladder.models import Game, Ladder
from players.models import Player
from tournaments.final_places import final_places
from tournaments.models import Tournament

HONOURED_PLACES = 3
MOST_TOURNAMENTS, MOST_GAMES = 12, 2000  # As much as a reader works out for itself.


class Places(NamedTuple):
    """What has to be known beside the stored ones."""

    outdated: list[int]  # The tournaments whose stored places give way to the fresh ones.
    fresh: list[FinalPlace]
    is_pending: bool  # Others that are stored may be out of date too.


def places_in(tournament: Tournament) -> list[FinalPlace]:
    """Unsaved, and from the record as it is now."""
    places = final_places(tournament)
    gives_title = places and Tournament.objects.giving_titles().filter(pk=tournament.pk).exists()
    return [
        FinalPlace(
            ladder=tournament.ladder,
            tournament=tournament,
            player_id=player_id,
            day=tournament.ends_on,
            place=place,
            is_honour=bool(gives_title) and place <= HONOURED_PLACES,
        )
        for player_id, place in places.items()
    ]


def places_of(player: Player) -> Places:
    def concerned() -> Q:
        played = Exists(Game.objects.filter(tournament=OuterRef("pk"), seats__player=player))
        placed = Exists(FinalPlace.objects.filter(tournament=OuterRef("pk"), player=player))
        return Q(Exists(player.entries.filter(tournament=OuterRef("pk")))) | Q(played) | Q(placed)

    places = _places(Q(), concerned)
    return places._replace(fresh=[each for each in places.fresh if each.player_id == player.pk])


def honoured_on(ladder: Ladder) -> Places:
    places = _places(Q(ladder=ladder))
    return places._replace(fresh=[each for each in places.fresh if each.is_honour])


def is_quick_to_work_out(tournaments: QuerySet[Tournament]) -> bool:
    ids = list(tournaments.values_list("pk", flat=True)[: MOST_TOURNAMENTS + 1])
    games = Game.including_unpublished.filter(tournament__in=ids)
    return len(ids) <= MOST_TOURNAMENTS and not games[MOST_GAMES:].exists()


def _places(among: Q, concerned: Callable[[], Q] = Q) -> Places:
    if is_up_to_date(bookmark := stored_bookmarks.first()):
        return Places([], [], is_pending=False)
    stale = stale_tournaments(bookmark, current_bookmark()).filter(among)
    if not is_quick_to_work_out(stale):
        return Places([], [], is_pending=True)
    tournaments = list(stale.filter(concerned()).select_related("ladder"))
    fresh = [place for tournament in tournaments for place in places_in(tournament)]
    return Places([each.pk for each in tournaments], fresh, is_pending=False)
