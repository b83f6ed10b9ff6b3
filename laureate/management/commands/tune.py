import json
from typing import Any

from django.core.management import CommandParser

from ladder.accuracy.tuning import Tuning, apply_tuning, tune
from ladder.replay.scheduling import catch_up
from laureate.ops.commands import SiteCommand, ladder_called

MARKS = {"log_loss": "{:.4f}", "brier": "{:.4f}", "favourite_won": "{:.1%}"}


class Command(SiteCommand):
    help = "Search for the settings that predict a ladder's games best."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", choices=["table", "json"], default="table")
        parser.add_argument(
            "--apply", action="store_true", help="use the tuned settings, if they are recommended"
        )

    def handle(self, slug: str, format: str, apply: bool, **options: Any) -> None:
        ladder = ladder_called(slug)
        tuning = tune(ladder)
        applied = apply and tuning.is_recommended
        if applied:
            apply_tuning(ladder.pk, tuning.as_json(), by=None)
            catch_up(ladder.pk)

        if format == "json":
            outcome = {"recommended": tuning.is_recommended, "applied": applied}
            report = tuning.as_json() | outcome | {"verdict": tuning.verdict}
            self.stdout.write(json.dumps(report, indent=2))
            return
        if tuning.has_enough_games:
            self.print_comparison(tuning)
        self.stdout.write(tuning.verdict)
        if tuning.verdict_on_scores:
            self.stdout.write(tuning.verdict_on_scores)
        if applied:
            self.stdout.write("Applied. The change log can undo it.")
        elif tuning.is_recommended:
            self.stdout.write("Add --apply to use them.")

    def print_comparison(self, tuning: Tuning) -> None:
        trials = (tuning.current, tuning.tuned)
        lines = [["", "current", "tuned"]]
        for name in tuning.current.settings:
            lines.append([name, *(f"{trial.settings[name]:g}" for trial in trials)])
        for name, style in MARKS.items():
            values = (getattr(trial, name) for trial in trials)
            lines.append([name, *("–" if v is None else style.format(v) for v in values)])

        self.stdout.write(
            f"Fitted on the oldest {tuning.fitted_games:,} rated games, "
            f"and judged on the newest {tuning.held_back_games:,}.\n\n"
        )
        for line in lines:
            self.stdout.write("{:<18}{:>10}{:>10}".format(*line))
        self.stdout.write("\n")
        if tuning.advantage_obstacle == "listing":
            self.stdout.write("The advantage was left alone: winners seem to be listed first.")
