"""Creating a tournament, and changing its details and its K."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ladder.access import account_of, organised_ladder
from ladder.models import Actor, Change, Event
from ladder.previews import propose
from ladder.writes.ladders import change_k
from ladder.writes.once import submitted_once
from players.forms import refusals_as_messages, refusals_shown_on
from players.refusals import Conflict
from tournaments import writes
from tournaments.forms.setup import DetailsForm, KForm, NewTournamentForm
from tournaments.models import Tournament
from tournaments.views.requests import organised_tournament


@login_required
@submitted_once
def new_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = NewTournamentForm(
        ladder, request.POST or None, initial={"starts_on": timezone.localdate()}
    )
    if form.is_valid():
        with refusals_shown_on(form):
            made = writes.create_tournament(ladder, **form.cleaned_data, by=account_of(request))
            return redirect("run_tournament", made.slug)
    return render(request, "tournaments/new.html", {"ladder": ladder, "form": form})


@login_required
def edit_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    form = _details_form(tournament, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            writes.edit_tournament(tournament, **form.cleaned_data, by=account_of(request))
            messages.success(request, _("The details are saved."))
            return redirect("run_tournament", slug)
    return _edit_page(request, tournament, form, KForm(initial={"k": f"{tournament.k:g}"}))


@login_required
@require_POST
def tournament_k(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    form = KForm(request.POST)
    if form.is_valid():
        k = form.cleaned_data["k"]
        title = _("Change the K of %(name)s from %(old)g to %(new)g")
        with refusals_shown_on(form):
            return propose(
                request,
                set_k,
                title % {"name": tournament, "old": tournament.k, "new": k},
                ladders=[tournament.ladder],
                back=tournament.get_absolute_url(),
                event=tournament.pk,
                k=k,
            )
    return _edit_page(request, tournament, _details_form(tournament), form)


def set_k(*, event: int, k: float, by: Actor, reason: str) -> Change:
    """`change_k` with the plain values that a preview can keep."""
    if found := Event.objects.filter(pk=event).first():
        return change_k(found, k, by=by, reason=reason)
    raise Conflict(_("This tournament has been deleted."))


@login_required
@require_POST
@submitted_once
def delete_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    with refusals_as_messages(request):
        writes.delete_tournament(tournament, by=account_of(request))
        messages.success(request, _("%s is deleted.") % tournament)
        return redirect("tournaments")
    return redirect("edit_tournament", slug)


def _details_form(tournament: Tournament, data: QueryDict | None = None) -> DetailsForm:
    initial = {name: getattr(tournament, name) for name in writes.EDITABLE}
    return DetailsForm(tournament.ladder, data, initial=initial)


def _edit_page(
    request: HttpRequest, tournament: Tournament, form: DetailsForm, k_form: KForm
) -> HttpResponse:
    context = {"tournament": tournament, "form": form, "k_form": k_form}
    return render(request, "tournaments/edit.html", context)
