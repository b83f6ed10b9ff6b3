from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from django import forms
from django.core.files.base import ContentFile, File
from django.utils.translation import gettext as _, gettext_lazy

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import ADD, CORRECT, DATE_ABOVE, EDITED, LEAVE, SEPARATE, WHITE, Answers
from desk.imports.cells.dates import order_names
from desk.imports.parsing.games import LONGEST_TOURNAMENT
from desk.imports.parsing.names import turned
from desk.imports.previews import Preview
from desk.imports.readers import limits
from desk.imports.readers.text import ENCODINGS
from desk.imports.recognising.fields import IGNORE, field_groups
from ladder.kinds.base import Kind

# A change to any of these reads the file in another way, which the user has to see first.
WAYS_OF_READING = (
    *("columns", "sheets", "encoding", "date_order", "date", "codes", "first_score", "earlier"),
    *("owner", "game", "meanings", "turn_names", "grid", "tournament", "leave_out"),
)
PASTED = gettext_lazy("Pasted cells")


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean = super().clean
        return [clean(each) for each in data or ()]


class UploadForm(forms.Form):
    file = FilesField(
        label=gettext_lazy("A file"),
        required=False,
        help_text=gettext_lazy(
            "CSV, XLSX, ODS or JSON, or a file from a tournament program. "
            "Choose several if they belong together."
        ),
    )
    cells = forms.CharField(
        label=gettext_lazy("Or cells copied from a spreadsheet"),
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 7, "wrap": "off", "spellcheck": "false", "data-name": PASTED}
        ),
        help_text=gettext_lazy("Include the row of headings."),
    )

    def clean(self) -> dict[str, Any]:
        files, cells = self.cleaned_data.get("file", []), self.cleaned_data.get("cells", "").strip()
        if not self.errors and bool(files) == bool(cells):
            raise forms.ValidationError(_("Choose a file or paste some cells, one or the other."))
        try:
            limits.check_size(sum(file.size for file in files))
        except Refusal as refusal:
            self.add_error("file", refusal.message)
        return self.cleaned_data

    def content(self) -> list[File[bytes]]:
        files: list[File[bytes]] = self.cleaned_data["file"]
        return files or [ContentFile(self.cleaned_data["cells"].encode(), str(PASTED))]


class AnswersForm(forms.Form):
    """Has the fields that this preview gives a reason for."""

    def __init__(self, data: Any, shown: Preview, given: Answers, kind: Kind) -> None:
        super().__init__(data)
        self.shown, self.given = shown, given
        self.columns = shown.tables[0]["columns"] if shown.tables else []
        people = shown.strays + shown.namesakes + shown.newcomers
        self.people = [each for each in people if each["like"]]
        self._add_columns(kind)
        self._add_ways_of_reading()
        self._add_tournaments()
        self._add_other_question()
        self._add_meanings()
        self._add_people()
        self._add_decisions()
        for name, field in self.fields.items():
            field.required = False
            self.initial.setdefault(name, getattr(given, name, None))

    def _add_columns(self, kind: Kind) -> None:
        groups = [(title, list(fields.items())) for title, fields in field_groups(kind).items()]
        for place, column in enumerate(self.columns):
            self.fields[f"column_{place}"] = forms.ChoiceField(
                label=column["heading"], choices=[("", _("Not used")), *groups]
            )
            self.initial[f"column_{place}"] = column["field"]

    def _add_ways_of_reading(self) -> None:
        shown, given = self.shown, self.given
        choices = {shown.asks: shown.choices}
        if sheets := choices.get("sheets") or [(name, name) for name in shown.sheet_names]:
            self.fields["sheets"] = forms.MultipleChoiceField(
                label=_("Sheets to read"), choices=sheets, widget=forms.CheckboxSelectMultiple
            )
            self.initial["sheets"] = [table["sheet"] for table in shown.tables]
        if shown.asks != "encoding" and shown.tables and shown.tables[0]["encoding"]:
            self.fields["encoding"] = forms.ChoiceField(
                label=_("Encoding"),
                choices=[("", _("Automatic")), *ENCODINGS.items()],
                help_text=_("Change this if names show the wrong letters."),
            )
        self.initial["date_order"] = shown.date_order or given.date_order
        sides = {"1": _("Side 1"), "2": _("Side 2"), WHITE: _("White")}
        for name, label, usual in (
            ("date_order", _("Order in dates"), order_names()),
            ("codes", _("Codes for results"), {given.codes: given.codes}),
            ("first_score", _("Results are written from the side of"), sides),
        ):
            if shown.asks == name or self.initial.get(name) or getattr(given, name):
                self.fields[name] = forms.ChoiceField(
                    label=label, choices=choices.get(name) or usual, widget=forms.RadioSelect
                )
        if shown.asks == "owner" or given.owner:
            self.fields["owner"] = forms.CharField(label=_("Whose games these are"), max_length=200)
        if shown.counts.get(findings.UNDATED) or given.date == DATE_ABOVE:
            label = _("A row without a date has the date of the row above")
            self.fields["date_above"] = forms.BooleanField(label=label)
            self.initial["date_above"] = given.date == DATE_ABOVE
        if shown.asks == "date" or shown.counts.get(findings.UNDATED) or given.date:
            self.fields["date"] = forms.CharField(
                label=_("Date of the games that have none"),
                max_length=40,
                widget=forms.TextInput({"type": "date"}),
            )
            self.initial["date"] = "" if given.date == DATE_ABOVE else given.date

    def _add_tournaments(self) -> None:
        shown, labels = self.shown, [each["label"] for each in self.shown.tournaments]
        if len(labels) > 1 or (self.given.leave_out and labels) or shown.asks == "leave_out":
            self.fields["leave_out"] = forms.MultipleChoiceField(
                label=_("Leave out"),
                choices=shown.choices if shown.asks == "leave_out" else [(x, x) for x in labels],
                widget=forms.CheckboxSelectMultiple,
            )
        if labels and any("format" in table for table in shown.tables):
            self.fields["tournament"] = forms.CharField(
                label=_("Another name for the tournament"), max_length=LONGEST_TOURNAMENT
            )

    def tournament_rows(self) -> list[tuple[dict[str, Any], Any]]:
        """Each with the box that leaves it out, if there is a choice."""
        boxes = list(self["leave_out"]) if "leave_out" in self.fields else []
        return list(zip_longest(self.shown.tournaments, boxes))

    def _add_other_question(self) -> None:
        """Any answer that is one text needs no field of its own making."""
        name, choices = self.shown.asks, self.shown.choices
        if name not in self.fields and isinstance(getattr(self.given, name, None), str):
            self.fields[name] = (
                forms.ChoiceField(label=_("Your answer"), choices=choices, widget=forms.RadioSelect)
                if choices
                else forms.CharField(label=_("Your answer"), max_length=200)
            )

    def _add_meanings(self) -> None:
        for place, value in enumerate(self.shown.values):
            blank = _("Ask me again") if value["meaning"] else _("Choose…")
            self.fields[f"meaning_{place}"] = forms.ChoiceField(
                label=_("What does “%s” mean?") % value["cell"],
                choices=[("", blank), *value["choices"]],
            )
            self.initial[f"meaning_{place}"] = value["meaning"]

    def _add_people(self) -> None:
        if self.given.turn_names or any(turned(each["name"]) for each in self.shown.newcomers):
            label = _("Write all names such as “Finch, Harold” as “Harold Finch”")
            self.fields["turn_names"] = forms.BooleanField(label=label)
        settled = [{"name": text, "like": [meant]} for text, meant in self.given.names.items()]
        self.people += settled
        for place, person in enumerate(self.people):
            blank = (
                _("Choose…")
                if person in self.shown.namesakes + self.shown.strays
                else _("A new player")
            )
            self.fields[f"person_{place}"] = forms.ChoiceField(
                label=person["name"],
                choices=[("", blank), *((name, _("Same as %s") % name) for name in person["like"])],
                help_text=_("Like %s") % ", ".join(person["like"]),
            )
            self.initial[f"person_{place}"] = self.given.names.get(person["name"], "")

    def _add_decisions(self) -> None:
        counts, given = self.shown.counts, self.given
        if counts.get(findings.BAD) and not self.shown.is_skewed:
            label = _("Skip the bad rows, and import the rest")
            self.fields["skip_invalid"] = forms.BooleanField(label=label)
        if counts.get(findings.CHANGED) or counts.get(findings.MOVED) or given.changed != LEAVE:
            self.fields["changed"] = forms.ChoiceField(
                label=_("Rows that have changed or moved"),
                choices=[
                    (LEAVE, _("Leave the games as they are")),
                    (CORRECT, _("Correct the games to match the file")),
                    (ADD, _("Add them: they are other games")),
                ],
                widget=forms.RadioSelect,
            )
        if counts.get(findings.MISSING) or given.void_missing:
            label = _("Void the games of the rows that have left the sheet")
            self.fields["void_missing"] = forms.BooleanField(label=label)
        if taken_as := given.earlier or self.shown.earlier:
            self.fields["earlier"] = forms.ChoiceField(
                label=_("This file is like one that was imported before. It is"),
                choices=[(EDITED, _("That sheet, edited")), (SEPARATE, _("A separate sheet"))],
                widget=forms.RadioSelect,
            )
            self.initial["earlier"] = taken_as
        if counts.get(findings.LOOKALIKE) or given.add_lookalikes:
            label = _("Add the rows that look like games on the ladder: they are other games")
            self.fields["add_lookalikes"] = forms.BooleanField(label=label)

    def _bound(self, names: Iterable[str]) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]

    def column_rows(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(column, self[f"column_{place}"]) for place, column in enumerate(self.columns)]

    def question_fields(self) -> list[forms.BoundField]:
        return self._bound([self.shown.asks])

    def reading_fields(self) -> list[forms.BoundField]:
        names = ["sheets", "date_order", "codes", "first_score", "date_above", "date", "encoding"]
        names += ["owner", "tournament"]
        fields = self._bound(name for name in names if name != self.shown.asks)
        return fields + self._meaning_fields(answered=True)

    def _meaning_fields(self, *, answered: bool) -> list[forms.BoundField]:
        values = enumerate(self.shown.values)
        return self._bound(f"meaning_{at}" for at, v in values if bool(v["meaning"]) == answered)

    def unknown_fields(self) -> list[forms.BoundField]:
        strays = self._bound(f"person_{place}" for place in range(len(self.shown.strays)))
        return self._meaning_fields(answered=False) + strays

    def people_fields(self) -> list[forms.BoundField]:
        places = range(len(self.shown.strays), len(self.people))
        return self._bound(["turn_names", *(f"person_{place}" for place in places)])

    def decision_fields(self) -> list[forms.BoundField]:
        return self._bound(("skip_invalid", "earlier", "changed", "void_missing", "add_lookalikes"))

    def answers(self) -> Answers:
        """The earlier answers, with what the user has changed."""
        data, changed = self.cleaned_data, set(self.changed_data)
        answers = replace(self.given, **{n: data[n] for n in changed if hasattr(self.given, n)})
        if changed & {"date", "date_above"}:
            answers.date = DATE_ABOVE if data.get("date_above") else data.get("date", "")
        if changed & {"sheets", "encoding"}:
            answers.columns = []  # They were chosen among other headings.
        elif any(name.startswith("column_") for name in changed):
            answers.columns = [
                [data[field.name] or IGNORE, column["label"]]
                for column, field in self.column_rows()
            ]
        if changed & {"tournament", "date", "sheets"}:
            answers.leave_out = []  # They were chosen among other names.
        meant = ((each["name"], data[f"person_{at}"]) for at, each in enumerate(self.people))
        answers.names = {text: name for text, name in meant if name}
        values = ((f"meaning_{at}", value["cell"]) for at, value in enumerate(self.shown.values))
        answers.meanings = self.given.meanings | {c: data[n] for n, c in values if n in changed}
        return answers

    def reads_differently(self) -> bool:
        answers = self.answers()
        if self.shown.is_skewed or any(each["name"] in answers.names for each in self.shown.strays):
            return True
        return any(getattr(answers, name) != getattr(self.given, name) for name in WAYS_OF_READING)
