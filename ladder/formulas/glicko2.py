"""Two-player ladders: the presets `word`, `duel` and `backgammon`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Floats
from core.words import figure, gettext as _, gettext_noop
from ladder.formulas import glicko2_formula as formula
from ladder.formulas.base import (
    Formula,
    Past,
    Ranges,
    Rated,
    Ratings,
    Start,
    advantage_points,
    receipt_for,
)
from ladder.formulas.compiling import choose
from ladder.formulas.glicko2_formula import Duels
from ladder.formulas.receipts import NOTICEABLE_RATIO, Receipt
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafts import GameDraft
from ladder.settings import Setting, Settings


class Glicko2(Formula):
    key = "glicko2"
    title = "Glicko-2"
    has_deviation = True
    advantage_setting = "first_win_rate"
    own_settings = (
        Setting("start_rating", gettext_noop("Starting rating"), 1500, 0, 100_000),
        Setting("start_deviation", gettext_noop("Starting and highest deviation"), 350, 10, 1000),
        Setting(
            "min_deviation",
            gettext_noop("Lowest deviation"),
            45,
            1,
            1000,
            at_most="start_deviation",
        ),
        Setting(
            "start_volatility",
            gettext_noop("Starting volatility"),
            0.06,
            0.001,
            1,
            at_most="max_volatility",
        ),
        Setting("max_volatility", gettext_noop("Highest volatility"), 0.1, 0.001, 1),
        Setting("tau", gettext_noop("Volatility constraint τ"), 0.5, 0.05, 3),
        Setting("periods_per_day", gettext_noop("Rating periods per day"), 0.21436, 0, 10),
        Setting("min_rating", gettext_noop("Lowest rating"), 0, 0, 100_000),
        Setting("max_change", gettext_noop("Largest change in one game"), 700, 1, 10_000),
        Setting(
            "first_win_rate",
            gettext_noop("First player’s win rate between equals"),
            0.5,
            0.05,
            0.95,
        ),
        Setting("usual_length", gettext_noop("Usual match length"), 1, 1, 999),
    )

    @cached_property
    def rules(self) -> formula.Constants:
        settings = self.settings | {"advantage": advantage_points(self.settings["first_win_rate"])}
        return formula.Constants(*(float(settings[name]) for name in formula.Constants._fields))

    @property
    def start(self) -> Start:
        return Start(*(self.settings[f"start_{name}"] for name in Start._fields))

    @property
    def lowest_rating(self) -> float:
        return self.rules.min_rating

    def fill(
        self,
        games: GameColumns,
        ratings: Ratings,
        past: Past | None,
        rated: Rated,
        compiled: bool | None,
    ) -> None:
        choose(formula.rate_games, len(games.player), compiled)(
            games.pick(Duels), ratings, self.rules, rated
        )

    def aged_deviation(self, deviation: float, volatility: float, rated_at: int, now: int) -> float:
        return formula.aged(deviation, volatility, rated_at, now, self.rules)

    def win_chance(self, one: Start, other: Start) -> float:
        return formula.win_chance(one.rating - other.rating, one.deviation, other.deviation)

    def win_chances(self, field: Sequence[Start], length: int | None = None) -> Floats:
        stretch = (length / self.rules.usual_length) ** 0.5 if length else 1
        ratings, deviations, _volatilities = stretch * np.array(field, float).T
        return formula.win_chances(ratings, deviations)

    def tuning_ranges(self, own_deviations: list[float]) -> Ranges:
        return {
            "start_deviation": (max([20, *own_deviations]), 1000),
            "min_deviation": (1, min([300, *own_deviations])),
            "start_volatility": (0.001, self.rules.max_volatility),
            "periods_per_day": (0.001, 10),
        }

    def adjusted(self, values: Settings) -> Self:
        settings = self.settings | values
        lowest = min(settings["min_deviation"], settings["start_deviation"])
        return super().adjusted(values | {"min_deviation": lowest})

    def explain(self, game: GameDraft, games: GameColumns, ratings: Ratings, past: Past) -> Receipt:
        rated = self.rate(games, ratings.copy(), compiled=False, predictions=1)
        receipt = receipt_for(games, ratings, rated.rating)
        receipt.columns = [game.label_of(seat) for seat in game.seats]
        receipt.chances = [float(rated.chance[0]), 1 - float(rated.chance[0])]
        receipt.deviations = list(
            map(float, formula.face_off(games.pick(Duels), 0, ratings, self.rules)[1:])
        )
        if games.k[0] > 0:
            self._explain_change(receipt, game, games, ratings)
        return receipt

    def _explain_change(
        self, receipt: Receipt, game: GameDraft, games: GameColumns, ratings: Ratings
    ) -> None:
        k, names = float(games.k[0]), receipt.columns
        duel = games.pick(Duels)
        changes = [step.change for step in formula.play(duel, 0, ratings, self.rules)]
        single = formula.play(duel._replace(gammon=duel.gammon * 0), 0, ratings, self.rules)

        if game.first and self.rules.advantage:
            points = self.rules.advantage * (1 if game.first == 1 else -1)
            receipt.add(
                "first_move", _("First move, counted in the odds"), [points, -points], "{:+.1f}"
            )
        receipt.add("result", _("Change from the result"), [s.change for s in single], "{:+.1f}")
        if game.gammon:
            ratios = [change / step.change for change, step in zip(changes, single, strict=True)]
            receipt.add("gammon", _("Gammon"), ratios, "× {:.2f}")
            receipt.notes.append(
                _("A gammon is rated as two equal results at once, for both players.")
            )
        if formula.stretch(duel, 0, self.rules) != 1:
            note = _(
                "This match was to %(length)d, and the usual one is to %(usual)s. "
                "The longer a match, the surer the favourite, and the more its result says."
            )
            receipt.notes.append(
                note % {"length": game.length, "usual": figure(self.rules.usual_length)}
            )
        if k != 1:
            receipt.add("k", _("K"), [k, k], "× {:g}")

        withheld = [
            after - (before + k * change)
            for before, after, change in zip(receipt.before, receipt.after, changes, strict=True)
        ]
        if any(withheld):
            receipt.add("limit", _("Limit"), withheld, "{:+.1f}")
            for name, after, amount in zip(names, receipt.after, withheld, strict=True):
                if amount and after == self.rules.min_rating:
                    note = _("%(name)s stopped at %(limit)s, this ladder’s lowest rating.")
                    receipt.notes.append(note % {"name": name, "limit": figure(after, "g")})
                elif amount:
                    note = _("%(name)s moved by %(limit)s, the most that one game allows.")
                    receipt.notes.append(
                        note % {"name": name, "limit": figure(self.rules.max_change)}
                    )
        else:
            less, more = sorted((0, 1), key=lambda seat: abs(changes[seat]))
            if abs(changes[more]) > NOTICEABLE_RATIO * abs(changes[less]):
                note = _("%s moved more because their rating was less certain.")
                receipt.notes.append(note % names[more])
            elif min(receipt.deviations) > self.rules.start_deviation / 2:
                receipt.notes.append(
                    _("Both ratings were still uncertain, so they moved a long way.")
                )
        if game.outcome == "draw" and min(changes) < 0:
            note = _("A draw costs the favourite points, and %s was the favourite.")
            receipt.notes.append(note % names[changes.index(min(changes))])
