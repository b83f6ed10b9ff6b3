"""Who plays in which division: proposed by the site, and then changed by hand."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from core.stock_phrases import translated
from ladder.actions.ladder_names import LadderNames
from laureate.web.tournaments.proposals import ProposalForm
from laureate.web.tournaments.running import EntrantListForm
from laureate.web.tournaments.setup import DetailsForm
from laureate.web.tournaments.shapes import format_field, movers_field
from tournaments.formats import DIVIDED
from tournaments.leagues.dealing import MOST_DIVISIONS, Lineup, divisions_of, kind_of, lineup_of
from tournaments.leagues.promotion import standings_of
from tournaments.models import Tournament
from tournaments.tables import Table

MOST_LISTED = 27  # With more divisions, one is typed by its number.


class Candidate(NamedTuple):
    name: object  # A player, a team, or the text for a new player.
    note: str = ""
    rise: int = 0  # Divisions gained, or lost.


class LineupForm(ProposalForm):
    """A list to choose a division from for each candidate. 0 leaves them out."""

    def __init__(
        self,
        data: QueryDict | None,
        choices: forms.Form,
        candidates: Mapping[int, Candidate],
        proposal: Lineup,
        labels: Sequence[str],
        **kwargs: Any,
    ) -> None:
        super().__init__(data, choices, **kwargs)
        self.labels, self.lists_labels = labels, len(labels) <= MOST_LISTED
        self.candidates = {pk: candidates[pk] for pk in chain(*proposal, candidates)}
        proposed = {pk: position for position, ids in enumerate(proposal, 1) for pk in ids}
        for pk, candidate in self.candidates.items():
            self.fields[f"place{pk}"] = forms.IntegerField(
                label=str(candidate.name),
                required=False,
                min_value=0,
                max_value=len(labels),
                initial=proposed.get(pk, 0),
            )

    @property
    def sections(self) -> list[tuple[int, str, list[tuple[Candidate, forms.BoundField]]]]:
        """Each division that has anybody, as it is chosen now, and lastly those left out."""
        rows: dict[str, list[Any]] = {str(n): [] for n in [*range(1, len(self.labels) + 1), 0]}
        for pk, candidate in self.candidates.items():
            field = self[f"place{pk}"]
            rows.get(str(field.value()), rows["0"]).append((candidate, field))
        labels = ["", *self.labels]
        return [(int(n), labels[int(n)], own) for n, own in rows.items() if own]

    def lineup(self) -> Lineup:
        chosen = {pk: self.cleaned_data[f"place{pk}"] or 0 for pk in self.candidates}
        positions = range(1, max(chosen.values(), default=0) + 1)
        return [[pk for pk in chosen if chosen[pk] == position] for position in positions]


def labels_for(event: Tournament, kind: str, proposal: Lineup) -> list[str]:
    """With a spare one, so that a division can be added by hand."""
    labels = [division.label for division in divisions_of(event)]
    further = range(len(labels) + 1, min(max(len(proposal), len(labels)) + 1, MOST_DIVISIONS) + 1)
    return labels + [translated(DIVIDED[kind].label_of(position)) for position in further]


class DealingChoices(forms.Form):
    kind = forms.ChoiceField(
        label=_("Divide into"),
        widget=forms.RadioSelect,
        choices=[(key, each.summary) for key, each in DIVIDED.items()],
    )
    count = forms.IntegerField(label=_("How many"), min_value=1, max_value=MOST_DIVISIONS)

    def __init__(self, data: Any, event: Tournament) -> None:
        super().__init__(data, initial={"kind": kind_of(event)})
        self.fields["kind"].disabled = event.rules.is_divided


class DealForm(LineupForm):
    kept = ("format", "movers")

    def __init__(self, event: Tournament, kind: str, *args: Any) -> None:
        super().__init__(*args)
        self.event = event
        if not event.rules.is_divided:
            self.fields["format"] = format_field(event, tables_only=True)
            self.initial["format"] = DIVIDED[kind].suggested_pairing(event)
            if DIVIDED[kind].is_tiered:
                self.fields["movers"], self.initial["movers"] = movers_field(), event.movers or 1

    def edited(self) -> Any:
        return lineup_of(self.event)


class MovingChoices(EntrantListForm):
    movers = movers_field()
    leavers = forms.TypedMultipleChoiceField(
        label=_("Who leaves"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, event: Tournament, playing: Sequence[tuple[int, str]]) -> None:
        super().__init__(data, LadderNames(event.ladder))
        self.fields["leavers"].choices = playing  # type: ignore[attr-defined]
        self.fields["names"].required = False
        self.fields["names"].label = _("Newcomers, one to a line")
        self.fields["names"].widget.attrs["rows"] = 3


class NextForm(LineupForm):
    kept = ("name", "starts_on", "ends_on")
    name = DetailsForm.base_fields["name"]
    starts_on = DetailsForm.base_fields["starts_on"]
    ends_on = DetailsForm.base_fields["ends_on"]

    def __init__(self, tables: Sequence[Table], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.tables = tables

    def edited(self) -> Any:
        """A result that has changed the order since would move other players."""
        return standings_of(self.tables)
