"""The details that only some tournaments have: fixed teams, tables of several, and divisions."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy as _

from core.words import figures
from laureate.web.forms import offer
from tournaments.formats import FORMATS
from tournaments.models import Tournament
from tournaments.sizes import LARGEST_TABLE, LARGEST_TEAM, MOST_MOVERS


class PointsField(forms.CharField):
    """Numbers with commas, semicolons or spaces between them."""

    def prepare_value(self, value: Any) -> Any:
        return figures(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[float]:
        text = super().clean(value).strip(",; ")
        # Where something else parts the numbers, a comma between digits is a decimal one.
        has_decimal_commas = re.search(r"[;\s]", text) and not re.search(r",\s", text)
        words = re.split(r"[;\s]+" if has_decimal_commas else r"[,;\s]+", text)
        points = []
        for word in filter(None, words):
            try:
                points.append(float(word.replace(",", ".").replace("−", "-")))
            except ValueError:
                raise forms.ValidationError(gettext("“%s” is not a number.") % word) from None
        return points


def movers_field() -> forms.IntegerField:
    return forms.IntegerField(
        label=_("Up and down"),
        min_value=0,
        max_value=MOST_MOVERS,
        help_text=_("How many go up from each division, and as many down."),
    )


def format_field(tournament: Tournament, *, tables_only: bool = False) -> forms.ChoiceField:
    """With the formats that suit it. Divisions need a table, which no knockout has."""
    has_knockouts = tournament.is_head_to_head and not tables_only
    suitable = (each for each in FORMATS.values() if not each.misfit(tournament))
    field = forms.ChoiceField(label=_("Pairing"), widget=forms.RadioSelect)
    offer(field, [(f.key, f.summary) for f in suitable if has_knockouts or f.ranks_by_points])
    return field


def add_shape_fields(form: forms.Form, tournament: Tournament) -> None:
    """For the form that edits the details. A new tournament is not asked any of this."""
    kind, fields = tournament.ladder.kind, form.fields
    if kind.two_player or kind.takes_fixed_teams or kind.usual_table:
        in_teams = Tournament(ladder=tournament.ladder, team_size=kind.takes_fixed_teams * 2)
        fields["format"] = format_field(in_teams)
        fields["format"].required = kind.two_player
    if kind.takes_fixed_teams and not tournament.parent_id:
        fields["team_size"] = forms.IntegerField(
            label=_("Players in a fixed team"),
            required=False,
            min_value=2,
            max_value=LARGEST_TEAM,
            help_text=_("2 for pairs. Empty if partners change, and each player has a row."),
        )
    if kind.usual_table:
        fields["table_size"] = forms.IntegerField(
            label=_("Players at a table"),
            required=False,
            min_value=2,
            max_value=LARGEST_TABLE,
            help_text=gettext("Empty for %d.") % kind.usual_table,
        )
    if kind.has_places:
        fields["place_points"] = PointsField(
            label=_("Points for each place"),
            required=False,
            max_length=1000,
            help_text=_("From first place down, such as 5, 3, 2, 1. Empty for 1 down to 0."),
        )
    if tournament.rules.is_divided:
        for name in ("format", "rounds", "third_place"):  # Each part has its own.
            fields.pop(name, None)
    if tournament.rules.is_tiered:
        fields["movers"] = movers_field()
