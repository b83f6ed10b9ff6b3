"""Long many-sided games: the preset `galaxy`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ladder.systems import conquest_formula as formula
from ladder.systems.base import Past, System, Team, check_choice, receipt_for, side_names
from ladder.systems.compiling import choose
from ladder.systems.conquest_formula import DROPPED, ELIMINATED, SURVIVOR, WINNER, SignUps
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.systems.receipts import Receipt
from ladder.systems.settings import Setting
from ladder.systems.table import NEVER, Flags, Ints, Rated, Ratings, Result, Table, from_micros
from ladder.systems.words import gettext as _
from ladder.systems.words import gettext_noop
from players.refusals import Refusal

SIDES = {"winner": WINNER, "survivor": SURVIVOR, "eliminated": ELIMINATED, "dropped": DROPPED}
RESULTS = np.array([Result.NONE, Result.WIN, Result.DRAW, Result.LOSS], np.int8)  # By side.
REGISTRATION_TURN = 15
LARGEST_POPULATION = 10**15
LAST_TURN = 10_000


def hand_over(game: GameDraft, index: int, newcomer: SeatDraft, turn: int) -> None:
    """Before turn 15 the newcomer takes the seat as a new race. Later, they only stand in."""
    seat = game.seats[index]
    if turn < REGISTRATION_TURN:
        game.seats[index] = replace(newcomer, handover_name_id=seat.name_id, handover_turn=turn)
    else:
        seat.handover_name_id, seat.handover_turn = newcomer.name_id, turn


class Conquest(System):
    key = "conquest"
    title = gettext_noop("Conquest")
    two_sided = False
    looks_back = True
    teams = (Team(gettext_noop("Race"), {}, 6),)
    game_columns = ("started_at",)
    seat_columns = ("population", "joined_at", "name_id")
    fields = frozenset(
        {"started_at", "fate", "population", "joined_at", "handover_name_id", "handover_turn"}
    )
    outcomes = {"finished": gettext_noop("Finished")}
    fates = {
        "winner": gettext_noop("Winner"),
        "survivor": gettext_noop("Survivor"),
        "eliminated": gettext_noop("Eliminated"),
        "dropped": gettext_noop("Gone before turn 15"),
    }
    record_title = gettext_noop("Won–survived–eliminated")
    result_words = System.result_words | {
        Result.DRAW: (gettext_noop("S"), gettext_noop("Survived")),
        Result.LOSS: (gettext_noop("E"), gettext_noop("Eliminated")),
    }
    own_settings = (
        Setting("start_rating", gettext_noop("Starting rating"), 0.01, 100_000),
        Setting("relative", gettext_noop("Measure ratings against the ladder’s mean"), kind=bool),
    )
    lowest_rating = 0.01  # The formula divides by the winners' ratings.

    def check(self, game: GameDraft) -> None:
        """A game is in progress until a race has a fate that only the final turn can give."""
        if any(seat.fate in ("winner", "survivor") for seat in game.seats):
            game.outcome = game.outcome or "finished"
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
            check_choice(seat.fate, self.fates, "fate", index)
        seat.side = SIDES[seat.fate or "eliminated"]
        if seat.population is None and seat.side in (WINNER, SURVIVOR):
            raise Refusal(_("%s needs a final population.") % seat.label, "population", index)
        if seat.population and seat.population < 0:
            message = _("The population of %s cannot be negative.")
            raise Refusal(message % seat.label, "population", index)
        if seat.population and not seat.population <= LARGEST_POPULATION:
            message = _("The population of %s cannot be above 10¹⁵.")
            raise Refusal(message % seat.label, "population", index)
        if game.outcome and seat.joined_at and seat.joined_at > game.played_at:
            message = _("%s cannot have joined after the game ended.")
            raise Refusal(message % seat.label, "joined_at", index)
        if (seat.handover_name_id is None) != (seat.handover_turn is None):
            raise Refusal(_("A handover needs both a player and a turn."), "handover_turn", index)
        if not 0 <= (seat.handover_turn or 0) <= LAST_TURN:
            raise Refusal(_("A turn must be from 0 to %d.") % LAST_TURN, "handover_turn", index)

    def headline(self, game: GameDraft) -> str:
        races = sum(seat.side != DROPPED for seat in game.seats)
        if not game.outcome:
            return _("%d races at play") % races
        line = _("%(winners)s won among %(races)d races")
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

    @property
    def can_refuse_in_replay(self) -> bool:
        return not self.settings["relative"]

    def rate(
        self,
        table: Table,
        ratings: Ratings,
        past: Past | None = None,
        *,
        compiled: bool | None = None,
        predict: bool = False,
    ) -> Rated:
        rated = Rated.blank(table, predict)
        loop = choose(formula.rate_games, len(table.player), compiled)
        diverged = loop(table, ratings, _signups(table, past), self.settings["relative"], rated)
        if diverged >= 0:
            raise Refusal(
                _(
                    "The game that ended on %s would take a rating past 10¹², because the "
                    "published formula diverges. Switch on the ladder’s “relative” setting."
                )
                % from_micros(table.at[diverged]).date()
            )
        return rated

    def results(self, table: Table) -> Ints:
        return RESULTS[table.side]

    def rated_seats(self, table: Table) -> Flags:
        return super().rated_seats(table) & (table.side != DROPPED)

    def parts(self, table: Table) -> Ints:
        return table.name_id

    def part_groups(self, names: dict[int, str]) -> dict[str, dict[str, list[int]]]:
        return {_("By race"): {text: [name_id] for name_id, text in names.items()}}

    def explain(self, game: GameDraft, table: Table, ratings: Ratings, past: Past) -> Receipt:
        signups, relative = _signups(table, past), self.settings["relative"]
        working = formula.weigh(table, 0, signups, relative)
        receipt = receipt_for(table, ratings, self.rate(table, ratings.copy(), past).rating)
        receipt.columns = [_("This game")]
        receipt.add("races", _("Races at turn 15 (N)"), [working.races])
        if relative:
            receipt.add(
                "ladder_mean", _("Ladder’s mean rating at the start"), [signups.mean[0]], "{:.2f}"
            )
        receipt.add("strength", _("Strength of the field (S)"), [working.strength], "{:.2f}")
        if not game.outcome or not (k := float(table.k[0])):
            return receipt

        receipt.add("winners", _("Winners (V)"), [working.winners])
        receipt.add(
            "winners_strength",
            _("Strength of the winners (W)"),
            [working.winners_strength],
            "{:.2f}",
        )
        receipt.add("winner_gain", _("Each winner’s gain (R)"), [working.winner_gain], "{:+.2f}")
        if working.survivors_strength:
            receipt.add(
                "survivors_strength",
                _("Strength of the survivors (T)"),
                [working.survivors_strength],
                "{:.2f}",
            )
            receipt.add(
                "population", _("Winners’ population (L)"), [working.winners_population], "{:,.0f}"
            )
            receipt.add(
                "survivor_gain",
                _("A survivor’s gain, if as populous as that (B)"),
                [working.survivor_gain],
                "{:+.2f}",
            )
        if k != 1:
            receipt.add("k", _("K"), [k], "× {:g}")
        receipt.notes = list(_surprises(game, receipt, working, signups))
        return receipt


def _signups(table: Table, past: Past | None) -> SignUps:
    """Looks up the ratings from before the table, and notes when the loop will know the rest."""
    games = np.arange(len(table.at))
    ends_at = past.ends_at if past else NEVER
    known_seats, known_starts = table.joined_at < ends_at, table.started_at < ends_at
    # A game that ended at the very instant of a sign-up counts, if it was rated first.
    due = np.minimum(np.searchsorted(table.at, table.joined_at, "right"), table.per_seat(games))
    seats = np.flatnonzero(~known_seats)
    seats = seats[np.argsort(due[seats], kind="stable")]
    start_due = np.minimum(np.searchsorted(table.at, table.started_at, "right"), games)
    signups = SignUps(
        rating=np.zeros(len(table.player)),
        mean=np.ones(len(games)),
        seats=seats,
        seats_due=due[seats],
        start_due=np.where(known_starts, -1, start_due),
        mean_before=np.ones(len(games)),
    )
    for moment in np.union1d(table.joined_at[known_seats], table.started_at[known_starts]):
        assert past is not None
        then = past.ratings_at(moment)
        joined = table.joined_at == moment
        signups.rating[joined] = then.rating[table.player[joined]]
        if (veterans := then.rated_at != NEVER).any():
            signups.mean[table.started_at == moment] = then.rating[veterans].mean()
    return signups


def _surprises(
    game: GameDraft, receipt: Receipt, working: formula.Working, signups: SignUps
) -> Iterator[str]:
    if not working.winner_gain:
        yield _("The winners were so much of the field’s strength that they gained nothing.")
    if working.survivors_strength and not working.survivor_gain:
        yield _("Too little of the field was eliminated for the survivors to gain anything.")
    if not np.array_equal(signups.rating, receipt.before):
        yield _("The ratings that went in are those of sign-up, not those of the final turn.")
    for seat in game.seats:
        population = seat.population or 0
        if seat.side in (WINNER, SURVIVOR) and not population:
            yield _("%s had no population left, and gained nothing.") % seat.label
        elif formula.gain(working, seat.side, population) > working.winner_gain:
            yield (
                _("%s survived with so large a population as to gain more than a winner.")
                % seat.label
            )
        elif seat.side == DROPPED:
            yield _("%s was gone before turn 15, and is left out of the rating.") % seat.label
