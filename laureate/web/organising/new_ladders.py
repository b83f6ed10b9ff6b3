"""Creating a ladder, or one for each language and board."""

from itertools import product

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import models
from django.forms.boundfield import BoundWidget
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy as _, ngettext
from django_stubs_ext import StrOrPromise

from core.locks import write_lock
from core.once import submitted_once
from ladder.actions.ladders import create_ladder
from ladder.models import Actor, Ladder
from ladder.presets import PRESETS, Preset
from laureate.web.access import require_administrator
from laureate.web.forms import refusals_shown_on
from players.spelling import free_slug

MOST_AT_ONCE = 50


class VariantsField(forms.CharField):
    """Cleans a list with commas to the values of one of a ladder's fields: at least a blank."""

    def __init__(self, ladder_field: str, label: StrOrPromise, help_text: StrOrPromise) -> None:
        super().__init__(label=label, help_text=help_text, max_length=1000, required=False)
        self.ladder_field = ladder_field

    def clean(self, value: object) -> list[str]:
        field = Ladder._meta.get_field(self.ladder_field)
        assert isinstance(field, models.Field)
        parts = filter(None, map(str.strip, super().clean(value).split(",")))
        return [field.clean(part, None) for part in dict.fromkeys(parts)] or [""]


class NewLaddersForm(forms.Form):
    preset = forms.ChoiceField(
        label=_("Kind of game"),
        choices=[(key, preset.title) for key, preset in PRESETS.items()],
        widget=forms.RadioSelect,
    )
    title = forms.CharField(
        label=_("Name of the game"),
        max_length=60,
        help_text=_("Such as Scrabble or Friday Mafia."),
    )
    languages = VariantsField(
        "language", _("Languages"), _("Optional. With commas between them: English, Dutch")
    )
    boards = VariantsField(
        "board", _("Boards"), _("Optional. With commas between them: Fixed board, Random board")
    )

    def clean(self) -> None:
        data = self.cleaned_data
        count = len(data.get("languages", "")) * len(data.get("boards", ""))
        if count > MOST_AT_ONCE:
            message = gettext("That makes %(count)d ladders. Create at most %(most)d at once.")
            raise forms.ValidationError(message % {"count": count, "most": MOST_AT_ONCE})

    def presets(self) -> list[tuple[BoundWidget, Preset]]:
        return list(zip(self["preset"], PRESETS.values(), strict=True))

    def save(self, by: Actor) -> list[Ladder]:
        """Creates all of the ladders, or none."""
        title, preset = self.cleaned_data["title"], self.cleaned_data["preset"]
        variants = product(self.cleaned_data["languages"], self.cleaned_data["boards"])
        with write_lock():
            return [
                create_ladder(
                    free_slug(f"{title} {language} {board}", "ladder", _is_taken),
                    preset,
                    title=title,
                    language=language,
                    board=board,
                    by=by,
                )
                for language, board in variants
            ]


def _is_taken(slug: str) -> bool:
    return Ladder.objects.filter(slug=slug).exists()


@login_required
@submitted_once
def new_ladder(request: HttpRequest) -> HttpResponse:
    account = require_administrator(request)
    form = NewLaddersForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            first, *others = created = form.save(account)
            message = ngettext("Created %d ladder.", "Created %d ladders.", len(created))
            messages.success(request, message % len(created))
            return redirect("desk") if others else redirect("desk_ladder", first.slug)
    return render(request, "organising/new_ladder.html", {"form": form})
