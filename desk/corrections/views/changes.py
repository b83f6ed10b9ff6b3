"""The change log, and one change with its undo."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.corrections.forms import LARGEST_ID
from desk.corrections.log import PAGE_SIZE, latest_changes, may_undo, visible_to
from desk.corrections.undoing import UNDOERS, undo
from desk.corrections.wording import Entry, differences_of, entries_for
from ladder.access import account_of, organised_by
from ladder.models import Actor, Change, Game, Ladder
from ladder.moves import moves_by_ladder
from ladder.previews import propose
from ladder.views.jobs import look_again
from ladder.views.previews import ReasonForm
from players.forms import refusals_shown_on
from players.models import Account, Name, Player
from players.pickers import PlayerField


class PlayerOrSlugField(PlayerField):
    """Links give a slug, and people a name."""

    def clean(self, value: Any) -> Any:
        slug = forms.CharField(required=False).clean(value)
        player = Player.objects.filter(slug=slug).first()
        return player.survivor.main_name if player else super().clean(value)


class Filters(forms.Form):
    ladder = forms.ModelChoiceField(
        Ladder.objects.none(),
        label=gettext_lazy("Ladder"),
        to_field_name="slug",
        empty_label=gettext_lazy("All"),
        required=False,
    )
    player = PlayerOrSlugField(label=gettext_lazy("Player"), required=False)
    game = forms.IntegerField(
        label=gettext_lazy("Game number"), min_value=1, max_value=LARGEST_ID, required=False
    )
    before = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.fields["ladder"].queryset = organised_by(request.user)  # type: ignore[attr-defined]


def any_organiser(request: HttpRequest) -> Account:
    account = account_of(request)
    if not (account.is_superuser or account.ladders.exists()):
        raise PermissionDenied(_("Only organisers can see this."))
    return account


@login_required
def changes(request: HttpRequest) -> HttpResponse:
    account, form = any_organiser(request), Filters(request)
    found = []
    if form.is_valid():
        chosen = form.cleaned_data
        name: Name | None = chosen["player"]
        found = latest_changes(
            account,
            ladder=chosen["ladder"],
            game=chosen["game"] and Game(pk=chosen["game"]),
            player=name.player if name else None,
            before=chosen["before"],
            limit=PAGE_SIZE + 1,
        )
    context = {
        "form": form,
        "entries": listed(found[:PAGE_SIZE]),
        "older": found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None,
    }
    return render(request, "corrections/changes.html", context)


def listed(changes: list[Change]) -> list[Entry]:
    """With all that a line in a list shows."""
    games = Game.objects.with_seats().select_related("ladder")
    reversals = Change.objects.only("undoes")
    prefetch_related_objects(changes, Prefetch("game", games), Prefetch("undone_by", reversals))
    return entries_for(changes)


def undo_by_id(*, by: Actor, reason: str, change: int) -> Change:
    return undo(Change.objects.get(pk=change), by=by, reason=reason)


@login_required
def change(request: HttpRequest, pk: int) -> HttpResponse:
    account = any_organiser(request)
    change = get_object_or_404(visible_to(account), pk=pk)
    (entry,) = listed([change])
    reversal = getattr(change, "undone_by", None)
    form = ReasonForm(request.POST if request.method == "POST" else None)
    is_allowed = may_undo(account, change)
    if form.is_bound and not is_allowed:
        raise PermissionDenied(_("Undoing this takes the right to every ladder that it changed."))
    if form.is_bound and reversal:
        return redirect(reversal)
    if form.is_valid():
        with refusals_shown_on(form):
            if change.game_id:
                return redirect(undo(change, by=account, reason=form.cleaned_data["reason"]))
            return propose(
                request,
                undo_by_id,
                _("Undo: %s") % entry.title,
                ladders=change.ladders.all(),
                back=request.path,
                change=change.pk,
            )

    pending = Ladder.objects.filter(stale_marks__change=change)
    merged = [change.details["player"]] if change.action == "player.merged" else []
    context = {
        "change": change,
        "entry": entry,
        "differences": list(differences_of(change)),
        "pending": pending,
        "moves": (moves := moves_by_ladder(change.moves, merged=merged)),
        "moved": sum(each.count for each in moves),
        "reversal": reversal,
        "is_undoable": change.action in UNDOERS,
        "is_allowed": is_allowed,
        "form": form,
    }
    response = render(request, "corrections/change.html", context)
    if pending and not form.is_bound:
        look_again(request, response)
    return response
