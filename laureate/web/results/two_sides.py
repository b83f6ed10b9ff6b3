"""The forms for one against one, and for two teams."""

from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy as _

from ladder.kinds.drafts import GameDraft
from ladder.kinds.two_sides import side_scores
from ladder.models import Game
from laureate.web.forms import offer, show_labels_inside
from laureate.web.results.fields import ScoreField
from laureate.web.results.games import GameForm
from laureate.web.results.matches import hide_draw, match_fields
from laureate.web.results.seats import SeatForm, Values

SIDES = (1, 2)


class SideSeatForm(SeatForm):
    side = forms.TypedChoiceField(
        choices=[(side, side) for side in SIDES], coerce=int, widget=forms.HiddenInput
    )


class TeamSeatForm(SideSeatForm):
    def suit_kind(self) -> None:
        del self.fields["score"]  # It is typed once for the side.
        show_labels_inside(self)


class DuelSeatForm(SideSeatForm):
    def suit_kind(self) -> None:
        self.fields["player"].required = True
        self.number = 2 if str(self["side"].value()) == "2" else 1


class TwoSidesForm(GameForm):
    side_names: dict[int, Any]
    extras = ("length", "sets", "note")

    outcome = forms.ChoiceField(
        label=_("Result"),
        widget=forms.RadioSelect,
        required=False,
        help_text=_("If you choose none, the higher score wins."),
    )
    despite_scores = forms.BooleanField(label=_("Keep this result all the same"), required=False)

    def suit_kind(self) -> None:
        won = [(f"side{side}", gettext("%s won") % name) for side, name in self.side_names.items()]
        offer(self.fields["outcome"], [*won, ("draw", _("Draw"))])
        if self.kind.lower_score_wins:
            self.fields["outcome"].help_text = _("If you choose none, the lower score wins.")
        offer(self.fields["first"], [(0, _("Unknown")), *self.side_names.items()])
        hide_draw(self.fields["outcome"], self.kind, self.initial.get("outcome"))
        self.fields.update(match_fields(self.kind, self.side_names[1]))
        self.initial.setdefault("length", self.kind.usual_length)

    @classmethod
    def after(cls, game: Game) -> Values:
        return super().after(game) | {"length": game.length}

    def blank_row(self, index: int) -> Values:
        return {"side": SIDES[index % 2]}

    def rows_of(self, side: int) -> list[SeatForm]:
        return [row for row in self.rows if (str(row["side"].value()) == "2") == (side == 2)]


class DuelForm(TwoSidesForm):
    layout = "results/duel.html"
    seat_form = DuelSeatForm
    first_rows = 2
    side_names = {1: _("Player 1"), 2: _("Player 2")}

    @property
    def rows_by_side(self) -> list[SeatForm]:
        return [row for side in SIDES for row in self.rows_of(side)]


class TeamsForm(TwoSidesForm):
    layout = "results/teams.html"
    seat_form = TeamSeatForm
    first_rows = 4
    further_rows = 4
    side_names = {1: _("Side 1"), 2: _("Side 2")}

    score1 = ScoreField(label=_("Score of side 1"), required=False)
    score2 = ScoreField(label=_("Score of side 2"), required=False)

    @property
    def teams(self) -> list[tuple[str, list[SeatForm], forms.BoundField]]:
        return [(self.side_names[n], self.rows_of(n), self[f"score{n}"]) for n in SIDES]

    def initial_for(self, game: Game) -> Values:
        scores = side_scores(game.as_draft().seats)
        return super().initial_for(game) | {f"score{side}": scores[side] for side in scores}

    def draft(self) -> GameDraft:
        game = super().draft()
        for seat in game.seats:
            seat.score = self.cleaned_data[f"score{seat.side}"]
        return game
