"""The forms for one against one, and for two teams."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from desk.results.fields import NumberField, offer
from desk.results.games import GameForm, Values
from desk.results.seats import SeatForm
from ladder.models import Game
from ladder.systems.drafts import GameDraft
from ladder.systems.two_sides import outcome_by_score, side_scores
from players.refusals import Refusal

SIDES = (1, 2)


class SideSeatForm(SeatForm):
    side = forms.TypedChoiceField(
        choices=[(side, side) for side in SIDES], coerce=int, widget=forms.HiddenInput
    )


class TeamSeatForm(SideSeatForm):
    def suit_system(self) -> None:
        self.fields["player"].widget.attrs["placeholder"] = self.fields["player"].label


class DuelSeatForm(SideSeatForm):
    score = NumberField(label=_("Score"), required=False)
    brilliancy = NumberField(label=_("Brilliancy %"), min_value=0, max_value=100, required=False)

    def suit_system(self) -> None:
        self.fields["player"].required = True
        self.number = 2 if str(self["side"].value()) == "2" else 1
        if "brilliancy" not in self.system.fields:
            del self.fields["brilliancy"]


class TwoSidesForm(GameForm):
    side_names: dict[int, Any]

    outcome = forms.ChoiceField(
        label=_("Result"),
        widget=forms.RadioSelect,
        required=False,
        help_text=_("If you choose none, the higher score wins."),
    )
    despite_scores = forms.BooleanField(label=_("Keep this result all the same"), required=False)
    gammon = forms.BooleanField(label=_("Won by a gammon or backgammon"), required=False)
    first = forms.TypedChoiceField(label=_("Moved first"), coerce=int)

    def suit_system(self) -> None:
        won = [(f"side{side}", gettext("%s won") % name) for side, name in self.side_names.items()]
        offer(self.fields["outcome"], [*won, ("draw", _("Draw"))])
        offer(self.fields["first"], [(0, _("Unknown")), *self.side_names.items()])
        if "gammon" not in self.system.fields:
            del self.fields["gammon"]

    def blank_row(self, index: int) -> Values:
        return {"side": SIDES[index % 2]}

    def rows_of(self, side: int) -> list[SeatForm]:
        return [row for row in self.rows if (str(row["side"].value()) == "2") == (side == 2)]

    def details(self) -> Values:
        own = ("outcome", "first", "gammon")
        return {name: self.cleaned_data[name] for name in own if name in self.fields}

    def add_scores(self, game: GameDraft) -> None:
        """For scores that are typed by side, not by row."""

    def draft(self) -> GameDraft:
        game = super().draft()
        self.add_scores(game)
        game.outcome = game.outcome or outcome_by_score(game.seats)
        if not game.outcome:
            raise Refusal(gettext("Choose the result, or give both scores."), "outcome")
        if self._result_was_left_behind(game) and not self.cleaned_data["despite_scores"]:
            message = gettext("The new scores suggest another result. Change it, or tick this.")
            raise Refusal(message, "despite_scores")
        return game

    def _result_was_left_behind(self, game: GameDraft) -> bool:
        """Whether a correction turns the scores round, but not the result that was filled in."""
        if not self.game or game.outcome != self.game.outcome:
            return False
        before = outcome_by_score(self.game.as_draft().seats)
        return outcome_by_score(game.seats) not in ("", game.outcome, before)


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

    score1 = NumberField(label=_("Score of side 1"), required=False)
    score2 = NumberField(label=_("Score of side 2"), required=False)

    @property
    def teams(self) -> list[tuple[str, list[SeatForm], forms.BoundField]]:
        return [(self.side_names[n], self.rows_of(n), self[f"score{n}"]) for n in SIDES]

    def initial_for(self, game: Game) -> Values:
        scores = side_scores(game.as_draft())
        return super().initial_for(game) | {f"score{side}": scores[side] for side in scores}

    def add_scores(self, game: GameDraft) -> None:
        """Players' own scores, which an import can bring, stay until their side's is changed."""
        scores = side_scores(game)
        for seat in game.seats:
            if (typed := self.cleaned_data[f"score{seat.side}"]) != scores.get(seat.side):
                seat.score = typed
