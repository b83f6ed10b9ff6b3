"""What a bracket is worked out from, as the record holds it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from django.db.models import F

from ladder.kinds.drafts import GameDraft
from ladder.models import Game, Seat
from tournaments.brackets.playing import NOBODY, Played

if TYPE_CHECKING:
    from tournaments.models import Tournament

WINNING_SIDES = {"side1": 1, "side2": 2}


def seeds_of(tournament: "Tournament") -> dict[int, int]:
    """Players' ids by seed. There are none until the bracket is drawn."""
    return dict(tournament.entries.filter(seed__isnull=False).values_list("seed", "player"))  # type: ignore[arg-type]


def withdrawn_from(tournament: "Tournament") -> list[int]:
    gone = tournament.entries.filter(is_withdrawn=True)
    in_order = gone.order_by(F("withdrawn_at").asc(nulls_first=True), "pk")
    return list(in_order.values_list("player", flat=True))


def results_in(tournament: "Tournament") -> list[Played]:
    """In the order in which they were entered. A fixed team is its captain."""
    captains = captains_in(tournament)
    games = Game.objects.counted().filter(tournament=tournament)
    sides: dict[int, dict[int, int]] = defaultdict(dict)
    seats = Seat.objects.filter(game__in=games.values("pk"))
    for game, side, player in seats.values_list("game", "side", "player"):
        sides[game][side] = captains.get(player, player)
    return [
        _played(pk, number, outcome, sides[pk])
        for pk, number, outcome, unrated in games.order_by("pk").values_list(
            "pk", "round", "outcome", "unrated"
        )
        if outcome in WINNING_SIDES or unrated == Game.Unrated.FORFEIT
    ]


def captains_in(tournament: "Tournament") -> dict[int, Any]:
    members = tournament.entries.filter(captain__isnull=False)
    return dict(members.values_list("player", "captain")) if tournament.team_size else {}


def result_of(draft: GameDraft, game: int, captains: Mapping[int, int]) -> Played:
    sides = {seat.side: captains.get(seat.player_id, seat.player_id) for seat in draft.seats}
    return _played(game, draft.round, draft.outcome, sides)


def _played(game: int, number: int | None, outcome: str, sides: Mapping[int, int]) -> Played:
    winner = sides[WINNING_SIDES[outcome]] if outcome in WINNING_SIDES else NOBODY
    return Played(game, number, frozenset(sides.values()), winner)
