"""The change log, and one change with its undo."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _, gettext_lazy

from core.counters import LARGEST_ID
from desk.merging import PlayersMerged
from ladder.access import organised_by
from ladder.actions.undoing import undo
from ladder.events.log import PAGE_SIZE, latest_changes, visible_to
from ladder.events.titles import LogEntry, entries_for
from ladder.events.topics import TOPICS
from ladder.models import Change, Game, Ladder
from ladder.ratings.moves import moves_by_ladder
from laureate.web.access import require_any_organiser
from laureate.web.asking import asks_first
from laureate.web.forms import ReasonForm, refusals_shown_on
from laureate.web.jobs import render_waiting, show_preview
from laureate.web.pickers import PlayerField
from players.models import Name, Player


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
    kind = forms.ChoiceField(
        label=gettext_lazy("Kind of change"),
        choices={"": gettext_lazy("All"), **TOPICS},
        required=False,
    )
    game = forms.IntegerField(
        label=gettext_lazy("Game number"), min_value=1, max_value=LARGEST_ID, required=False
    )
    before = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.fields["ladder"].queryset = organised_by(request.user)  # type: ignore[attr-defined]


@login_required
def changes(request: HttpRequest) -> HttpResponse:
    account, form = require_any_organiser(request), Filters(request)
    found = []
    if form.is_valid():
        chosen = form.cleaned_data
        name: Name | None = chosen["player"]
        found = latest_changes(
            account,
            ladder=chosen["ladder"],
            game=chosen["game"] and Game(pk=chosen["game"]),
            player=name.player if name else None,
            topic=chosen["kind"],
            before=chosen["before"],
            limit=PAGE_SIZE + 1,
        )
    context = {
        "form": form,
        "entries": listed(found[:PAGE_SIZE]),
        "older": found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None,
    }
    return render(request, "corrections/changes.html", context)


def listed(changes: list[Change]) -> list[LogEntry]:
    """With all that a line in a list shows."""
    games = Game.objects.with_seats().select_related("ladder")
    reversals = Change.objects.only("undoes")
    prefetch_related_objects(changes, Prefetch("game", games), Prefetch("undone_by", reversals))
    return entries_for(changes)


@login_required
@asks_first
def change(request: HttpRequest, pk: int) -> HttpResponse:
    account = require_any_organiser(request)
    change = get_object_or_404(visible_to(account), pk=pk)
    (entry,) = listed([change])
    reversal = getattr(change, "undone_by", None)
    form = ReasonForm(request.POST if request.method == "POST" else None)
    is_allowed = entry.event.may_undo(account)
    if form.is_bound and not is_allowed:
        raise PermissionDenied(_("Undoing this takes the right to every ladder that it changed."))
    if form.is_bound and reversal:
        return redirect(reversal)
    if form.is_valid():
        with refusals_shown_on(form):
            if change.game_id:
                return redirect(undo(change, by=account, reason=form.cleaned_data["reason"]))
            return show_preview(
                request,
                undo,
                _("Undo: %s") % entry.title,
                ladders=change.ladders.all(),
                back=request.path,
                change=change.pk,
            )

    pending = Ladder.objects.filter(stale_marks__change=change)
    merged = [entry.event.player] if isinstance(entry.event, PlayersMerged) else []
    context = {
        "change": change,
        "entry": entry,
        "differences": list(entry.event.differences()),
        "pending": pending,
        "moves": (moves := moves_by_ladder(change.moves, merged=merged)),
        "moved": sum(each.count for each in moves),
        "reversal": reversal,
        "undone": change.undoes and entries_for([change.undoes])[0],
        "is_undoable": entry.event.can_be_undone,
        "is_allowed": is_allowed,
        "form": form,
    }
    is_waiting = bool(pending) and not form.is_bound
    return render_waiting(request, "corrections/change.html", context, is_waiting)
