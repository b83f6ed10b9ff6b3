"""Searches for better settings on a ladder's older games, and judges them on its newest."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any, Self

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext as _, ngettext

from core.arrays import Floats
from core.jobs import job_called
from core.locks import write_lock
from core.models import Job
from core.refusals import Conflict
from core.stock_phrases import stock_phrase
from core.words import figure
from ladder.accuracy.advantage import obstacle
from ladder.actions.previews import previewable
from ladder.actions.settings import change_settings
from ladder.formulas.base import Formula, Ranges
from ladder.formulas.compiling import LONG_REPLAY_SEATS
from ladder.models import Actor, Change, Ladder
from ladder.ratings.backtests import Backtest, Marks, read_backtest
from ladder.settings import Settings

TUNED = stock_phrase("Tuned")
FITTED_SHARE = 0.8
FEWEST_GAMES = 500
NOISE_IN_STANDARD_ERRORS = 2
SMALLEST_USEFUL_GAIN = 0.0005  # In log loss. An unheeded advantage of 51.6% costs this much.
LUCKY_GAIN = 4  # In summed log loss. Fitting a needless setting gains more 1 time in 70.
WIN_RATES = (0.05, 0.95)
MOST_REPLAYS = 150
SIGNIFICANT_DIGITS = 3

OnProgress = Callable[[int, int], None]


@dataclass(frozen=True)
class Trial(Marks):
    """Some settings, and how they did on the held-back games."""

    settings: Settings


@dataclass(frozen=True)
class Tuning:
    fitted_games: int
    held_back_games: int
    current: Trial
    tuned: Trial  # The same as `current` if there were too few games to search.
    gain: float
    noise: float
    advantage_obstacle: str
    scores_gain: float | None = None  # What counting scores would add, where that was tried.

    @property
    def games(self) -> int:
        return self.fitted_games + self.held_back_games

    @property
    def has_enough_games(self) -> bool:
        return self.games >= FEWEST_GAMES

    @property
    def is_recommended(self) -> bool:
        return self.gain > max(self.noise, SMALLEST_USEFUL_GAIN)

    @property
    def changes(self) -> Settings:
        current = self.current.settings
        return {name: new for name, new in self.tuned.settings.items() if new != current[name]}

    @property
    def verdict(self) -> str:
        if not self.has_enough_games:
            text = ngettext(
                "Too few games to tune: %(games)d is rated, and it takes %(needed)d.",
                "Too few games to tune: %(games)d are rated, and it takes %(needed)d.",
                self.games,
            )
            return text % {"needed": FEWEST_GAMES, "games": self.games}
        if self.is_recommended:
            text = _(
                "The tuned settings are recommended. They lower the log loss of the held-back "
                "games by %(gain)s, where noise could explain %(noise)s."
            )
        elif self.gain <= 0:
            text = _("Keep the current settings. Nothing found predicts the newest games better.")
        elif self.gain <= self.noise:
            text = _(
                "Keep the current settings. The tuned ones lower the log loss of the held-back "
                "games by %(gain)s, but noise could explain %(noise)s."
            )
        else:
            text = _("Keep the current settings. A gain of %(gain)s is too small to matter.")
        return text % {"gain": figure(self.gain, ".4f"), "noise": figure(self.noise, ".4f")}

    @property
    def verdict_on_scores(self) -> str:
        if self.scores_gain is None:
            return ""
        if "points_per_score" not in self.changes:
            return _("Counting the scores was tried, and predicts no better than places alone.")
        text = _(
            "Counting the scores lowers the log loss of the held-back games by %s more than "
            "tuning without them. A narrow win could then cost points."
        )
        return text % figure(self.scores_gain, ".4f")

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        trials: dict[str, Any] = {name: Trial(**values[name]) for name in ("current", "tuned")}
        return cls(**values | trials)


def tune(ladder: Ladder, progress: OnProgress = lambda done, total: None) -> Tuning:
    backtest = read_backtest(ladder)
    cut, deviations = int(len(backtest) * FITTED_SHARE), list(backtest.own_deviations.values())
    current = tuned = ladder.formula
    unmeasurable, advantage = obstacle(backtest), {}
    gain, noise, scores_gain = 0.0, 0.0, None
    if len(backtest) >= FEWEST_GAMES:
        fitted = backtest.oldest(cut)
        if not (unmeasurable := unmeasurable or obstacle(fitted)):
            advantage = {current.advantage_setting: WIN_RATES}
        starts = [current, *filter(None, [current.counting_scores(fitted.games)])]
        replays, most = count(1), MOST_REPLAYS * len(starts)

        def search(start: Formula) -> Formula:
            ranges = start.tuning_ranges(deviations) | advantage
            return _search(fitted, start, ranges, lambda: progress(min(next(replays), most), most))

        tuned, *with_scores = map(search, starts)
        for scored in with_scores:
            gains = backtest.losses(tuned) - backtest.losses(scored)
            scores_gain = float(gains[cut:].mean())
            tuned = (
                scored if gains[:cut] @ fitted.worths > LUCKY_GAIN and scores_gain > 0 else tuned
            )
        gains = (backtest.losses(current) - backtest.losses(tuned))[cut:]
        gain = float(gains.mean())
        noise = NOISE_IN_STANDARD_ERRORS * float(gains.std(ddof=1)) / math.sqrt(len(gains))

    def trial(formula: Formula) -> Trial:
        settings = {
            name: formula.settings[name] for name in tuned.tuning_ranges(deviations) | advantage
        }
        return Trial(**asdict(backtest.marks(backtest.chances(formula), cut)), settings=settings)

    trials = trial(current), trial(tuned)
    return Tuning(cut, len(backtest) - cut, *trials, gain, noise, unmeasurable, scores_gain)


def _search(
    fitted: Backtest, current: Formula, ranges: Ranges, on_replay: Callable[[], None]
) -> Formula:
    from scipy.optimize import minimize  # Too slow to load for anything else.

    compiled = len(fitted.games.player) * MOST_REPLAYS > LONG_REPLAY_SEATS or None
    # The settings are for games yet to come, so a game counts for more the newer it is.
    weights = np.linspace(0, 2, len(fitted)) * fitted.worths
    lowest, highest = np.array(list(ranges.values()), np.float64).T
    start = np.log(np.clip([current.settings[name] for name in ranges], lowest, highest))

    def loss(formula: Formula) -> float:
        on_replay()
        return float(weights @ fitted.losses(formula, compiled=compiled))

    def cost(logs: Floats) -> float:
        # The pull towards the current values decides among settings that predict equally well.
        values = dict(zip(ranges, np.exp(logs).tolist(), strict=True))
        return loss(current.adjusted(values)) + float(((logs - start) ** 2).sum()) / 2

    found = minimize(
        cost,
        start,
        method="COBYQA",
        bounds=np.log([lowest, highest]).T,
        options={"initial_tr_radius": 0.5, "final_tr_radius": 0.01, "maxfev": MOST_REPLAYS},
    )
    rounded = [float(f"{value:.{SIGNIFICANT_DIGITS}g}") for value in np.exp(found.x)]
    values = dict(zip(ranges, np.clip(rounded, lowest, highest).tolist(), strict=True))

    # Each setting goes back to its current value, unless its gain is more than luck would give.
    acceptable = loss(current.adjusted(values)) + LUCKY_GAIN
    for name in ranges:
        unchanged = values | {name: current.settings[name]}
        if loss(current.adjusted(unchanged)) <= acceptable:
            values = unchanged
    return current.adjusted(values)


@previewable("ladder.tuning")
def apply_tuning(ladder_id: int, tuning: dict[str, Any], *, by: Actor, reason: str = "") -> Change:
    """Takes `Tuning.as_json`, so that a preview can keep it."""
    found = Tuning.from_json(tuning)
    with write_lock():
        ladder = Ladder.objects.get(pk=ladder_id)
        if is_outdated(found, ladder):
            raise Conflict(_("The settings have changed since this search. Tune again."))
        return change_settings(ladder, found.changes, by=by, reason=reason or TUNED)


def is_outdated(tuning: Tuning, ladder: Ladder) -> bool:
    return not all(ladder.settings[name] == old for name, old in tuning.current.settings.items())


@job_called("tuning")
def tune_and_keep(job: Job) -> dict[str, Any]:
    assert job.ladder
    job.set_progress(_("Reading the games"))
    found = tune(
        job.ladder, lambda done, total: job.set_progress(_("Trying settings"), done, total)
    )
    return {"tuning": found.as_json(), "url": reverse("tuning", args=[job.ladder.slug])}
