"""Gains in long many-sided games: the preset `galaxy`."""

from collections.abc import Iterator

import numpy as np

from core.arrays import FOREVER, NEVER, Flags, from_micros
from core.refusals import Refusal
from core.words import counted, figure, gettext as _, gettext_noop
from ladder.formulas import conquest_formula as formula
from ladder.formulas.base import Formula, Past, Rated, Ratings, Total, receipt_for
from ladder.formulas.compiling import choose
from ladder.formulas.conquest_formula import Races, SignUps
from ladder.formulas.receipts import Receipt
from ladder.kinds.columns import GameColumns
from ladder.kinds.conquest import DROPPED, SURVIVOR, WINNER
from ladder.kinds.drafts import GameDraft
from ladder.settings import Setting


class ConquestGains(Formula):
    key = "conquest"
    title = gettext_noop("Conquest")
    looks_back = True
    own_settings = (
        Setting("start_rating", gettext_noop("Starting rating"), 1, 0.01, 100_000),
        Setting(
            "relative", gettext_noop("Measure ratings against the ladder’s mean"), True, type=bool
        ),
    )
    lowest_rating = 0.01  # The formula divides by the winners' ratings.

    @property
    def can_refuse_in_replay(self) -> bool:
        return not self.settings["relative"]

    def fill(
        self,
        games: GameColumns,
        ratings: Ratings,
        past: Past | None,
        rated: Rated,
        compiled: bool | None,
    ) -> None:
        loop = choose(formula.rate_games, len(games.player), compiled)
        signups, relative = _signups(games, past), self.settings["relative"]
        opening = past.total_at(past.ends_at - 1) if past else Total()
        diverged = loop(games.pick(Races), ratings, opening, signups, relative, rated)
        if diverged >= 0:
            raise Refusal(
                _(
                    "The game that ended on %s would take a rating past 10¹², because the "
                    "published formula diverges. Switch on the ladder’s “relative” setting."
                )
                % from_micros(games.at[diverged]).date()
            )

    def looks_back_to(self, games: GameColumns) -> int:
        return int(np.concatenate([games.started_at, games.joined_at]).min(initial=FOREVER))

    def rated_seats(self, games: GameColumns) -> Flags:
        return super().rated_seats(games) & (games.side != DROPPED)

    def explain(self, game: GameDraft, games: GameColumns, ratings: Ratings, past: Past) -> Receipt:
        signups, relative = _signups(games, past), self.settings["relative"]
        working = formula.weigh(games.pick(Races), 0, signups, relative)
        receipt = receipt_for(games, ratings, self.rate(games, ratings.copy(), past).rating)
        receipt.columns = [_("This game")]
        k = float(games.k[0]) if game.outcome else 0
        survived = k and working.survivors_strength
        figures = working._asdict() | {"ladder_mean": signups.mean[0]}
        figures["population"] = working.winners_population
        for applies, key, label, style in [
            (True, "races", _("Races at turn 15 (N)"), "{:g}"),
            (relative, "ladder_mean", _("Ladder’s mean rating at the start"), "{:.2f}"),
            (True, "strength", _("Strength of the field (S)"), "{:.2f}"),
            (k, "winners", _("Winners (V)"), "{:g}"),
            (k, "winners_strength", _("Strength of the winners (W)"), "{:.2f}"),
            (k, "winner_gain", _("Each winner’s gain (R)"), "{:+.2f}"),
            (survived, "survivors_strength", _("Strength of the survivors (T)"), "{:.2f}"),
            (survived, "population", _("Winners’ population (L)"), "{:,.0f}"),
            (
                survived,
                "survivor_gain",
                _("A survivor’s gain, if as populous as that (B)"),
                "{:+.2f}",
            ),
        ]:
            if applies:
                receipt.add(key, label, [figures[key]], style)
        if survived:
            _add_survivors(receipt, game, working)
        if k not in (0, 1):
            receipt.add("k", _("K"), [k], "× {:g}")
        _add_strengths(receipt, game, signups, relative)
        receipt.notes = list(_surprises(game, receipt, working, signups)) if k else []
        return receipt


def _add_survivors(receipt: Receipt, game: GameDraft, working: formula.Working) -> None:
    for index, seat in enumerate(game.seats):
        if seat.side == SURVIVOR:
            population = seat.population or 0
            label = _("%(race)s survived: B × %(own)s ÷ %(winners)s") % {
                "race": seat.label,
                "own": counted(population),
                "winners": figure(working.winners_population, ",.0f"),
            }
            gain = formula.gain(working, SURVIVOR, population)
            receipt.add(f"survivor_{index}", label, [gain], "{:+.2f}")


def _add_strengths(receipt: Receipt, game: GameDraft, signups: SignUps, relative: bool) -> None:
    ratings, mean = signups.rating.tolist(), signups.mean[0]
    receipt.add_for_seats("signup_rating", _("Rating at sign-up"), ratings, "{:.2f}")
    strengths = [
        0 if seat.side == DROPPED else formula.strength(rating, mean, relative)
        for seat, rating in zip(game.seats, ratings, strict=True)
    ]
    label = _("÷ %s, at least 1") % figure(mean, ".2f") if relative else _("Counted in S")
    receipt.add_for_seats("strength", label, strengths, "{:.2f}")


def _signups(games: GameColumns, past: Past | None) -> SignUps:
    """Looks up the ratings from before the table, and notes when the loop will know the rest."""
    numbers = np.arange(len(games))
    ends_at = past.ends_at if past else NEVER
    known_seats, known_starts = games.joined_at < ends_at, games.started_at < ends_at
    # A game that ended at the very instant of a sign-up counts, if it was rated first.
    due = np.minimum(np.searchsorted(games.at, games.joined_at, "right"), games.per_seat(numbers))
    seats = np.flatnonzero(~known_seats)
    seats = seats[np.argsort(due[seats], kind="stable")]
    start_due = np.minimum(np.searchsorted(games.at, games.started_at, "right"), numbers)
    signups = SignUps(
        rating=np.zeros(len(games.player)),
        mean=np.ones(len(games)),
        seats=seats,
        seats_due=due[seats],
        start_due=np.where(known_starts, -1, start_due),
        mean_before=np.ones(len(games)),
    )
    if past is None:
        return signups
    for moment in np.unique(games.joined_at[known_seats]).tolist():
        joined = games.joined_at == moment
        signups.rating[joined] = past.ratings_at(moment).rating[games.player[joined]]
    for moment in np.unique(games.started_at[known_starts]).tolist():
        signups.mean[games.started_at == moment] = formula.mean_of(*past.total_at(moment))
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
