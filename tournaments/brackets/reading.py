"""What a bracket is worked out from, as the record holds it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from django.db.models import F

from ladder.kinds.drafts import GameDraft
from ladder.models import Game, Seat
from tournaments.brackets.playing import NOBODY, Played
from tournaments.teams import captain_of, captains_in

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
    """In the order in which they were entered."""
    games, captains = Game.objects.counted().filter(tournament=tournament), captains_in(tournament)
    seats, stored = defaultdict(list), Seat.objects.filter(game__in=games.values("pk"))
    for game, side, player in stored.values_list("game", "side", "player"):
        seats[game].append((side, player))
    rows = games.order_by("pk").values_list("pk", "round", "outcome", "unrated")
    return [
        _played(pk, number, outcome, seats[pk], captains)
        for pk, number, outcome, unrated in rows
        if outcome in WINNING_SIDES or unrated == Game.Unrated.FORFEIT
    ]


def result_of(draft: GameDraft, game: int, captains: Mapping[int, int]) -> Played:
    seats = [(seat.side, seat.player_id) for seat in draft.seats]
    return _played(game, draft.round, draft.outcome, seats, captains)


def _played(
    game: int,
    number: int | None,
    outcome: str,
    seats: Iterable[tuple[int, int]],
    captains: Mapping[int, int],
) -> Played:
    """`seats` are sides and players. A fixed team's captain stands for its side."""
    lineups = defaultdict(list)
    for side, player in seats:
        lineups[side].append(player)
    sides = {side: captain_of(own, captains) or own[0] for side, own in lineups.items()}
    winner = sides[WINNING_SIDES[outcome]] if outcome in WINNING_SIDES else NOBODY
    return Played(game, number, frozenset(sides.values()), winner)
