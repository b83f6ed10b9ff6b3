"""Wide changes: show who would move, and only then apply.

A preview runs the very write that it stands for, and rolls it back. It is kept as a `Job`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from ladder.access import account_of, organised_by
from ladder.jobs import start_job
from ladder.models import Change, Job, Ladder
from ladder.replay import engine
from ladder.replay.scheduling import catch_up
from ladder.transactions import writing
from players.models import Account, Player

KEPT_FOR = timedelta(days=2)


@dataclass
class Proposal:
    """A write that waits for its organiser's word, as a job's arguments keep it."""

    write: str
    values: dict[str, Any]
    ladders: list[int]
    back: str

    def carry_out(self, by: Account | None, reason: str = "") -> Change:
        """Call this within `writing`. The write may reach further than it did when proposed."""
        _require_organiser(by, self.ladders)
        change: Change = import_string(self.write)(by=by, reason=reason, **self.values)
        _require_organiser(by, change.ladders.values_list("pk", flat=True))
        return change


def propose(
    request: HttpRequest,
    function: Callable[..., Change],
    title: str,
    *,
    ladders: Iterable[Ladder],
    back: str,
    **values: Any,
) -> HttpResponse:
    """Leads to the preview of `function(by=, reason=, **values)`, from where it can be applied.

    `function` is a module-level write, `values` are ids and other JSON, and `back` is the address
    to return to instead. If the write refuses, so does this. Call it within `refusals_shown_on`,
    and the form comes back with the reason and with all that was typed:

        with refusals_shown_on(form):
            return propose(request, set_k, title, ladders=[ladder], back=url, event=3, k=2)
    """
    account = account_of(request)
    write = f"{function.__module__}.{function.__qualname__}"
    proposal = Proposal(write, values, [ladder.pk for ladder in ladders], back)
    with writing():
        outlook, stale = _rehearse(proposal, account)
        transaction.set_rollback(True)

    with writing():
        previews().filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        job = start_job(foresee, title, owner=account, **vars(proposal))
        if not stale:
            job.state, job.result = Job.State.DONE, outlook | {"url": _address(job)}
            job.save(update_fields=["state", "result"])
    return redirect(_address(job))


def previews() -> QuerySet[Job]:
    return Job.objects.filter(function=f"{__name__}.{foresee.__name__}")


def foresee(job: Job, **arguments: Any) -> dict[str, Any]:
    """The preview of a write whose replay is too long for a request."""
    proposal = Proposal(**arguments)
    job.report(_("Reading the games"), 1, 10)
    for ladder_id in proposal.ladders:
        catch_up(ladder_id)  # Or moves that other changes cause would be put down to this one.
    with writing():
        outlook, stale = _rehearse(proposal, job.owner)
        readings = [engine.read(ladder_id) for ladder_id in stale]
        transaction.set_rollback(True)
    for number, inputs in enumerate(readings, 1):
        job.report(_("Rating %s") % inputs.ladder, number, len(readings) + 1)
        outlook["moves"][str(inputs.ladder.pk)] = engine.compute(inputs).moves()
    return outlook | {"url": _address(job)}


def apply(job: Job, reason: str) -> Change:
    """Makes the previewed change. Asked again, it returns the change already made."""
    with writing():
        job.refresh_from_db()
        if "change" not in job.result:
            job.result["change"] = Proposal(**job.arguments).carry_out(job.owner, reason).pk
            job.save(update_fields=["result"])
        return Change.objects.get(pk=job.result["change"])


def _rehearse(proposal: Proposal, by: Account | None) -> tuple[dict[str, Any], list[int]]:
    """What a write does that is about to be rolled back, and the ladders that it leaves stale."""
    newest = Player.objects.aggregate(pk=Max("pk", default=0))["pk"]
    change = Change.objects.get(pk=proposal.carry_out(by).pk)
    # These rows will not outlast the rehearsal, or will not look like this after it.
    notes = {player.pk: str(player) for player in Player.objects.filter(pk__gt=newest)}
    gone = change.players.exclude(merged_into=None).values_list("pk", flat=True)
    outlook = {"moves": change.moves, "newcomers": list(notes.items()), "merged": list(gone)}
    return outlook, list(change.stale_marks.values_list("ladder", flat=True))


def _require_organiser(account: Account | None, ladder_ids: Iterable[int]) -> None:
    own = set(organised_by(account).values_list("pk", flat=True)) if account else set()
    if not (account and account.is_superuser) and not (own and own.issuperset(ladder_ids)):
        raise PermissionDenied(_("This takes the right to every ladder that it changes."))


def _address(job: Job) -> str:
    return reverse("preview", args=[job.pk])
