from typing import Any

from django import forms
from django.utils.translation import gettext as _

from ladder.kinds.fields import PICK
from laureate.web.forms import offer
from laureate.web.matchmaking.forms import RulingForm
from matchmaking.models import Match, Report
from tournaments.models import Board

FORFEITS = {"forfeit1": "side1", "forfeit2": "side2"}


class BoardForm(RulingForm):
    """The result of a board or a pairing, whose sides are given: players, teams or a table."""

    layout = "matchmaking/board_fields.html"

    def __init__(self, *args: Any, match: Match, **kwargs: Any) -> None:
        super().__init__(*args, match=match, **kwargs)
        if match.has_teams:  # A pick is each player's own, and these inputs are a side's.
            self.of_seats = [field for field in self.of_seats if field is not PICK]
        self.initial.setdefault("first", 0 if match.is_group else 1)
        if match.ladder.kind.has_places:
            self.fields["outcome"].required = False
            del self.fields["sets"], self.details["sets"]
            return
        if match.is_on_board:
            self._suit_bracket()
            self._offer_no_shows()

    def _offer_no_shows(self) -> None:
        no_shows = [
            (f"forfeit{present}", _("%s did not come") % self.names[3 - present])
            for present in ([self.side] if self.side else self.sides)
        ]
        choices: Any = self.fields["outcome"].widget.choices
        offer(self.fields["outcome"], [*choices, *no_shows])
        if (earlier := getattr(self.match, "report", None)) and earlier.is_forfeit:
            self.initial["outcome"] = earlier.outcome.replace("side", "forfeit")

    def _suit_bracket(self) -> None:
        """A knockout match has a winner, and may have a length that is not the players' to say."""
        boards = Board.objects.filter(tournament=self.match.tournament_id or 0, is_knockout=True)
        if board := boards.filter(round=self.match.round or 0).first():
            offered: Any = self.fields["outcome"].widget.choices
            offer(self.fields["outcome"], [each for each in offered if each[0] != "draw"])
            if board.tournament.lengths:
                self.initial["length"] = board.length
            if board.length:
                self.fields["length"].disabled, self.fields["length"].help_text = True, ""

    def rows(self) -> list[tuple[forms.BoundField, ...]]:
        """The inputs of each side."""
        return list(zip(*self.figures(), strict=True))

    @property
    def asks_about_scores(self) -> bool:
        is_told = self["outcome"].value() or self.match.ladder.kind.has_places
        return bool((is_told and self["outcome"].errors) or self["despite_scores"].value())

    def as_report(self) -> Report:
        report = super().as_report()
        if winner := FORFEITS.get(report.outcome):
            report.outcome, report.is_forfeit, report.details = winner, True, {}
        return report
