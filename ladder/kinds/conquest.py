"""Long games of many races, which end as winners, as survivors or eliminated."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

import numpy as np

from core.arrays import NEVER, Ints
from core.refusals import Refusal
from core.words import gettext as _, gettext_noop, ngettext
from ladder.kinds.base import Kind, Team, check_choice, side_names
from ladder.kinds.columns import Columns, GameColumns, Result
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.kinds.fields import NOTE, Field

DROPPED, WINNER, SURVIVOR, ELIMINATED = 0, 1, 2, 3  # A seat's side is its fate.
SIDES = {"winner": WINNER, "survivor": SURVIVOR, "eliminated": ELIMINATED, "dropped": DROPPED}
RESULTS = np.array([Result.NONE, Result.WIN, Result.DRAW, Result.LOSS], np.int8)  # By side.
REGISTRATION_TURN = 15
LAST_TURN = 10_000
FATES = {
    "winner": gettext_noop("Winner"),
    "survivor": gettext_noop("Survivor"),
    "eliminated": gettext_noop("Eliminated"),
    "dropped": gettext_noop("Gone before turn 15"),
}
FATE = Field("fate", gettext_noop("Fate"), str, choices=FATES, blank="")


class Conquest(Kind):
    key = "conquest"
    game_fields = (Field("started_at", gettext_noop("Started"), datetime, is_rated=True), NOTE)
    seat_fields = (
        FATE,
        Field("population", gettext_noop("Population"), int, 0, 10**15, is_rated=True),
        Field("joined_at", gettext_noop("Signed up"), datetime, is_rated=True),
        Field("handover_name_id", gettext_noop("Handover with"), int, is_typed=False),
        Field("handover_turn", gettext_noop("Handover turn"), int, 0, LAST_TURN, is_typed=False),
    )
    part = FATE
    counts_characters = True
    two_sided = False
    teams = (Team(gettext_noop("Race"), {}, 6),)
    outcomes = {"finished": gettext_noop("Finished")}
    record_title = gettext_noop("Won–survived–eliminated")
    result_words = Kind.result_words | {
        Result.DRAW: (gettext_noop("S"), gettext_noop("Survived")),
        Result.LOSS: (gettext_noop("E"), gettext_noop("Eliminated")),
    }

    def settle_time(self, game: GameDraft, zone: tzinfo | None) -> None:
        """An end given as the day, or the minute, of the start or of a sign-up is no earlier."""
        moments = filter(None, [game.started_at, *(seat.joined_at for seat in game.seats)])
        latest = max(moments, default=game.played_at)
        minute = latest.astimezone(zone).replace(second=0, microsecond=0)
        is_won = any(seat.fate == "winner" for seat in game.seats)
        if is_won and game.played_at in (minute, minute.replace(hour=0, minute=0)):
            game.played_at = latest

    def check(self, game: GameDraft) -> None:
        """A game is in progress until a race has a fate that only the final turn can give."""
        if any(seat.fate in ("winner", "survivor") for seat in game.seats):
            game.outcome = game.outcome or "finished"
            for seat in game.seats:
                seat.fate = seat.fate or "eliminated"
        if game.outcome:
            check_choice(game.outcome, self.outcomes, "outcome")
        elif all(seat.fate for seat in game.seats):
            game.outcome = "finished"
        else:
            game.played_at = game.started_at = game.started_at or game.played_at
        if game.started_at and game.started_at > game.played_at:
            raise Refusal(_("A game cannot end before it starts."), "started_at")
        for index, seat in enumerate(game.seats):
            self._check_race(game, seat, index)

        if sum(seat.side != DROPPED for seat in game.seats) < 2:
            raise Refusal(_("A game needs at least two races at turn 15."), "seats")
        winners = [seat for seat in game.seats if seat.side == WINNER]
        if game.outcome and not winners:
            raise Refusal(_("A finished game needs a winner."), "seats")
        if game.outcome and not any(seat.population for seat in winners):
            index = game.seats.index(winners[0])
            raise Refusal(_("The winners must have population."), "population", index)

    def _check_race(self, game: GameDraft, seat: SeatDraft, index: int) -> None:
        if game.outcome or seat.fate:
            check_choice(seat.fate, FATES, "fate", index)
        seat.side = SIDES[seat.fate or "eliminated"]
        if seat.population is None and seat.side in (WINNER, SURVIVOR):
            raise Refusal(_("%s needs a final population.") % seat.label, "population", index)
        if game.outcome and seat.joined_at and seat.joined_at > game.played_at:
            message = _("%s cannot have joined after the game ended.")
            raise Refusal(message % seat.label, "joined_at", index)
        if (seat.handover_name_id is None) != (seat.handover_turn is None):
            raise Refusal(_("A handover needs both a player and a turn."), "handover_turn", index)

    def headline(self, game: GameDraft) -> str:
        races = sum(seat.side != DROPPED for seat in game.seats)
        if not game.outcome:
            return ngettext("%d race at play", "%d races at play", races) % races
        line = ngettext(
            "%(winners)s won among %(races)d race", "%(winners)s won among %(races)d races", races
        )
        return line % {"winners": side_names(game, WINNER), "races": races}

    def possible_results(self, game: GameDraft) -> Iterator[tuple[str, GameDraft]]:
        """Each race winning alone."""
        for winner in game.seats:
            seats = [
                replace(seat, fate="winner" if seat is winner else "eliminated", population=1)
                for seat in game.seats
            ]
            ended = replace(game, seats=seats, outcome="finished")
            self.check(ended)
            yield _("%s wins alone") % winner.label, ended

    def results(self, games: GameColumns) -> Ints:
        return RESULTS[games.side]

    def played_as(self, games: GameColumns) -> Ints:
        return games.name_id

    def part_groups(self, names: Iterable[tuple[int, str]]) -> dict[str, dict[str, list[int]]]:
        return {_("By race"): {text: [name_id] for name_id, text in names}}

    def columns(
        self, sizes: Ints, games: Columns, seats: Columns, ai: Sequence[int]
    ) -> GameColumns:
        started, joined = games["started_at"], seats["joined_at"]
        games["started_at"] = started = np.where(started > NEVER, started, games["at"])
        seats["joined_at"] = np.where(joined > NEVER, joined, np.repeat(started, sizes))
        return super().columns(sizes, games, seats, ai)


def hand_over(game: GameDraft, index: int, newcomer: SeatDraft, turn: int, now: datetime) -> None:
    """Before turn 15 the newcomer takes the seat as a new race. Later, they only stand in."""
    seat = game.seats[index]
    if any(other.player_id == newcomer.player_id for other in game.seats):
        raise Refusal(_("%s is already in this game.") % newcomer.label, "to")
    if turn >= REGISTRATION_TURN:
        seat.handover_name_id, seat.handover_turn = newcomer.name_id, turn
        return
    newcomer.fate, newcomer.population = seat.fate, seat.population
    newcomer.joined_at = newcomer.joined_at or (None if game.outcome else now)
    newcomer.handover_name_id, newcomer.handover_turn = seat.name_id, turn
    game.seats[index] = newcomer
