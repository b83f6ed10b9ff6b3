"""The form for any number of players or teams that finish in an order."""

from django import forms
from django.utils.translation import gettext_lazy as _

from ladder.kinds.base import side_names
from ladder.kinds.drafts import MOST_SEATS, GameDraft
from ladder.kinds.placings import Placings, has_teams, places_of
from ladder.models import Game
from laureate.web.forms import offer, show_labels_inside
from laureate.web.results.games import GameForm
from laureate.web.results.seats import SeatForm, Values

FIRST_SIDES = {1: _("The first player, or team 1"), 2: _("The second player, or team 2")}


class PlaceForm(SeatForm):
    team = forms.IntegerField(label=_("Team"), min_value=1, max_value=MOST_SEATS, required=False)

    def suit_kind(self) -> None:
        show_labels_inside(self)
        for name in ("team", "score", "place"):
            del self.fields[name].widget.attrs["placeholder"]  # These keep their headings.
            self.fields[name].widget.attrs |= {"data-column": name, "autocomplete": "off"}
        for name in ("team", "place"):
            self.fields[name].widget.attrs["inputmode"] = "numeric"

    @property
    def further_facts(self) -> list[forms.BoundField]:
        return [field for field in self.facts if field.name not in ("score", "place")]

    def details(self) -> Values:
        return {name: value for name, value in super().details().items() if name != "team"}


class PlacingsForm(GameForm):
    kind: Placings
    layout = "results/placings.html"
    seat_form = PlaceForm
    first_rows = 4
    extras = ()  # All of the game's own fields share one fold.

    has_teams = forms.BooleanField(label=_("Played in teams"), required=False)
    despite_scores = forms.BooleanField(label=_("Keep these places all the same"), required=False)

    @property
    def further_rows(self) -> int:  # type: ignore[override]
        """As many again, so that a long race takes few presses."""
        return len(self.rows)

    def suit_kind(self) -> None:
        sides: dict[int, object] = dict(FIRST_SIDES)
        if self.game:
            stored = self.game.as_draft()
            sides = {side: side_names(stored, side) or name for side, name in sides.items()}
        offer(self.fields["first"], [(0, _("Unknown")), *sides.items()])

    @property
    def has_facts(self) -> bool:
        """Whether the game's own fields, which most clubs leave folded away, are in use."""
        is_filled = any(field.value() not in (None, "", 0, "0") for field in self.facts)
        return is_filled or self.ladder.settings["first_win_rate"] != 0.5

    def initial_for(self, game: Game) -> Values:
        """Places that the scores give are left empty, so that they follow a corrected score."""
        initial, stored = super().initial_for(game), game.as_draft()
        in_teams = has_teams(stored)
        are_given = places_of(stored) != self.kind.places_by_scores(stored)
        for row, seat in zip(initial["seats"], stored.seats, strict=True):
            row["team"] = seat.side if in_teams else None
            row["place"] = seat.place if are_given else None
        return initial | {"has_teams": in_teams}

    @classmethod
    def after(cls, game: Game) -> Values:
        """The same people stay seated, in the same teams."""
        in_teams = has_teams(game.as_draft())
        seats = [{"player": s.name, "team": s.side if in_teams else None} for s in game.lineup]
        is_scored = any(seat.score is not None for seat in game.lineup)
        kept = {"seats": seats, "has_teams": in_teams, "told_by": "score" if is_scored else "place"}
        return super().after(game) | kept

    def next_field(self) -> forms.BoundField:
        told_by = self.initial.get("told_by")
        return self.rows[0][told_by] if told_by else super().next_field()

    def draft(self) -> GameDraft:
        game, in_teams = super().draft(), self.cleaned_data["has_teams"]
        teams = [row.cleaned_data["team"] if in_teams else None for row in self.taken_rows]
        taken = set(teams)
        for seat, team in zip(game.seats, teams, strict=True):
            # Whoever plays alone keeps their stored side, if that is still free.
            seat.side = team or (0 if seat.side in taken else seat.side)
            taken.add(seat.side)
        return game
