"""An organiser's desk, and creating, naming, staffing and archiving ladders."""

from copy import copy
from itertools import product

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import models
from django.forms.boundfield import BoundWidget
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy as _, ngettext
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from core.locks import write_lock
from core.once import submitted_once
from ladder.access import organised_by
from ladder.actions.ladders import (
    appoint_organiser,
    create_ladder,
    dismiss_organiser,
    rename_ladder,
    set_archived,
)
from ladder.choosing import LIKENESSES
from ladder.models import Actor, Game, Ladder
from ladder.presets import PRESETS, Preset
from laureate.ops.backups import kept
from laureate.web.access import (
    account_of,
    organised_ladder,
    require_administrator,
    require_any_organiser,
)
from laureate.web.editing import EditingForm
from laureate.web.forms import refusals_shown_on
from laureate.web.middleware import club_of
from players.models import Account, Club
from players.spelling import free_slug, sort_key
from tournaments.models import Tournament
from tournaments.night.evenings import holds_nights

GAMES_SHOWN = 8
GAMES_IN_PROGRESS_SHOWN = 100
MOST_AT_ONCE = 50
ACCOUNTS_SUGGESTED = 500


class NameForm(EditingForm, forms.ModelForm[Ladder]):
    class Meta:
        model = Ladder
        fields = ["title", "language", "board"]


@login_required
def desk(request: HttpRequest) -> HttpResponse:
    organiser = require_any_organiser(request)
    ladders = list(organised_by(organiser))
    club, unnamed = club_of(request), Club()
    context = {
        "ladders": [ladder for ladder in ladders if not ladder.is_archived],
        "archived": [ladder for ladder in ladders if ladder.is_archived],
        "failing": [ladder for ladder in ladders if ladder.failure],
        "backup_is_failing": kept.is_failing(),
        "is_named": (club.name, club.time_zone) != (unnamed.name, unnamed.time_zone),
        "has_games": Game.objects.exists(),
        "has_members": Account.objects.exclude(pk=organiser.pk).exists(),
    }
    return render(request, "organising/desk.html", context)


@login_required
def desk_ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    games = ladder.games.with_seats()
    tournaments = Tournament.objects.competitive().filter(ladder=ladder, parent=None)
    context = {
        "ladder": ladder,
        "in_progress": games.in_progress().oldest_first()[:GAMES_IN_PROGRESS_SHOWN],
        "recent": games.exclude(outcome="").newest_first()[:GAMES_SHOWN],
        "tournaments": tournaments.order_by("-starts_on", "-pk")[:GAMES_SHOWN],
        "holds_nights": holds_nights(ladder.kind),
    }
    return render(request, "organising/ladder.html", context)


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
        label=_("Who plays whom, and how does a game end?"),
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
            message = ngettext(
                "That makes %(count)d ladder. Create at most %(most)d at once.",
                "That makes %(count)d ladders. Create at most %(most)d at once.",
                count,
            )
            raise forms.ValidationError(message % {"count": count, "most": MOST_AT_ONCE})

    def likenesses(self) -> dict[str, list[tuple[BoundWidget, str, Preset]]]:
        """By who plays whom: each ending, with its radio button and its preset."""
        radios = dict(zip(PRESETS, self["preset"], strict=True))
        return {
            who: [(radios[key], ending, PRESETS[key]) for key, ending in endings.items()]
            for who, endings in LIKENESSES.items()
        }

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


class OrganiserForm(forms.Form):
    account = forms.CharField(
        label=_("Username"),
        widget=forms.TextInput({"list": "accounts", "autocapitalize": "none"}),
    )

    def clean_account(self) -> Account:
        """Capitals matter no more than they do when signing in."""
        typed = self.cleaned_data["account"]
        accounts = Account.objects.filter(username__iexact=typed)
        if account := accounts.filter(username=typed).first() or accounts.first():
            return account
        raise forms.ValidationError(gettext("No account has that username."))


@login_required
@submitted_once
def ladder_name(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = NameForm(request.POST or None, instance=copy(ladder))
    if form.is_valid():
        with refusals_shown_on(form):
            rename_ladder(ladder, **form.cleaned_data, by=account_of(request))
            messages.success(request, gettext("The ladder is renamed."))
            return redirect("desk_ladder", slug)
    return render(request, "organising/name.html", {"ladder": ladder, "form": form})


@login_required
@require_POST
def archive_ladder(request: HttpRequest, slug: str, is_archived: bool) -> HttpResponse:
    set_archived(organised_ladder(request, slug), is_archived, by=account_of(request))
    return redirect("desk_ladder", slug)


@login_required
@submitted_once
def ladder_organisers(request: HttpRequest, slug: str) -> HttpResponse:
    administrator = require_administrator(request)
    ladder = get_object_or_404(Ladder, slug=slug)
    form = OrganiserForm(request.POST or None)
    if form.is_valid():
        write = dismiss_organiser if "dismiss" in request.POST else appoint_organiser
        with refusals_shown_on(form):
            write(ladder, form.cleaned_data["account"], by=administrator)
            return redirect(request.path)
    accounts = Account.objects.select_related("player").order_by("username")
    context = {
        "ladder": ladder,
        "form": form,
        "organisers": sorted(accounts.filter(ladders=ladder), key=lambda a: sort_key(a.username)),
        "others": accounts.filter(is_active=True).exclude(ladders=ladder)[:ACCOUNTS_SUGGESTED],
    }
    return render(request, "organising/organisers.html", context)
