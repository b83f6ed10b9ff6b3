"""Places in tournaments: those that are stored, with those that have changed since."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from desk.honours.models import FinalPlace
from desk.honours.staleness import current_bookmark, stale_tournaments, stored_bookmarks
from ladder.models import Game, Ladder
from players.models import Player
from tournaments.final_places import final_places
from tournaments.models import Tournament

HONOURED_PLACES = 3
MOST_TOURNAMENTS, MOST_GAMES = 12, 2000  # As much as a reader works out for itself.


class Places(NamedTuple):
    stored: QuerySet[FinalPlace]
    fresh: list[FinalPlace]
    is_pending: bool  # Some that are stored may be out of date.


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

    stored, fresh, is_pending = _places(_stale(), concerned)
    own = [each for each in fresh if each.player_id == player.pk]
    return Places(stored.filter(player=player), own, is_pending)


def honoured_on(ladder: Ladder) -> Places:
    stored, fresh, is_pending = _places(_stale().filter(ladder=ladder))
    honours = [each for each in fresh if each.is_honour]
    return Places(stored.filter(ladder=ladder, is_honour=True), honours, is_pending)


def is_quick_to_work_out(tournaments: QuerySet[Tournament]) -> bool:
    ids = list(tournaments.values_list("pk", flat=True)[: MOST_TOURNAMENTS + 1])
    games = Game.including_unpublished.filter(tournament__in=ids)
    return len(ids) <= MOST_TOURNAMENTS and not games[MOST_GAMES:].exists()


def _stale() -> QuerySet[Tournament]:
    return stale_tournaments(stored_bookmarks.first(), current_bookmark())


def _places(stale: QuerySet[Tournament], concerned: Callable[[], Q] = Q) -> Places:
    if not stale.exists():
        return Places(FinalPlace.objects.all(), [], is_pending=False)
    if not is_quick_to_work_out(stale):
        return Places(FinalPlace.objects.all(), [], is_pending=True)
    tournaments = list(stale.filter(concerned()).select_related("ladder"))
    fresh = [place for tournament in tournaments for place in places_in(tournament)]
    return Places(FinalPlace.objects.exclude(tournament__in=tournaments), fresh, is_pending=False)
