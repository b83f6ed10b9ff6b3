"""Wide changes: show who would move, and only then apply.

A preview runs the very write that it stands for, and rolls it back. It is kept as a `Job`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, get_args, get_type_hints

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max, Model, QuerySet
from django.db.models.base import ModelBase
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _, override

from core.jobs import Work, job_called, registering, start_job
from core.locks import write_lock
from core.models import Job
from core.questions import Question, answering
from core.refusals import Conflict
from ladder.access import organised_by
from ladder.events.base import Event
from ladder.models import Change, Ladder
from ladder.ratings.rehearsals import read_for_moves
from ladder.replay.scheduling import catch_up
from players.models import Account, Player

KEPT_FOR = timedelta(days=2)


PREVIEWABLE: dict[str, Callable[..., Change]] = {}


def previewable(name: str) -> Callable[[Work], Work]:
    """Marks an action that takes `by`, `reason`, and otherwise only rows and JSON."""
    return registering(PREVIEWABLE, name)


@dataclass
class Proposal:
    """A write that waits for its organiser's word, as a job's arguments keep it."""

    write: str
    values: dict[str, Any]  # With ids in place of rows.
    ladders: list[int]
    back: str

    def carry_out(self, by: Account | None, reason: str = "") -> Change:
        """Call this within `write_lock`. The write may reach further than it did when proposed."""
        _require_organiser(by, self.ladders)
        action, values = PREVIEWABLE[self.write], self.values.copy()
        for name, hint in get_type_hints(action).items():
            for model in (hint, *get_args(hint)):
                if isinstance(model, ModelBase) and isinstance(values.get(name), int):
                    values[name] = _still_there(model, values[name])
        change = action(by=by, reason=reason, **values)
        _require_organiser(by, change.ladders.values_list("pk", flat=True))
        return change


def _still_there(model: Any, pk: int) -> Any:
    if row := model.objects.filter(pk=pk).first():
        return row
    raise Conflict(_("What this change was about has been deleted."))


def propose(
    action: Callable[..., Change],
    title: str,
    *,
    by: Account,
    ladders: Iterable[Ladder],
    back: str,
    **values: Any,
) -> str:
    """The address of the preview of a `previewable` action, from where it can be applied.

    `back` is the address to return to instead. If the action refuses, so does this.
    """
    name = next(name for name, known in PREVIEWABLE.items() if known is action)
    values = {key: value.pk if isinstance(value, Model) else value for key, value in values.items()}
    proposal = Proposal(name, values, [ladder.pk for ladder in ladders], back)
    with write_lock():
        outlook, stale = _rehearse(proposal, by)
        transaction.set_rollback(True)
    with write_lock():
        previews().filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        job = start_job("preview", title, owner=by, **vars(proposal))
        if not stale:
            job.state, job.result = Job.State.DONE, outlook | {"url": _address(job)}
            job.save(update_fields=["state", "result"])
    return _address(job)


def previews() -> QuerySet[Job]:
    return Job.objects.filter(name="preview")


@job_called("preview")
def compute_preview(job: Job, **arguments: Any) -> dict[str, Any]:
    """The preview of a write whose replay is too long for a request."""
    proposal = Proposal(**arguments)
    job.set_progress(_("Reading the games"), 1, 10)
    for ladder_id in proposal.ladders:
        catch_up(ladder_id)  # Or moves that other changes cause would be put down to this one.
    with write_lock():
        outlook, stale = _rehearse(proposal, job.owner)
        readings = [read_for_moves(ladder_id) for ladder_id in stale]
        transaction.set_rollback(True)
    for number, (ladder, moves) in enumerate(readings, 1):
        job.set_progress(_("Rating %s") % ladder, number, len(readings) + 1)
        outlook["moves"][str(ladder.pk)] = moves()
    return outlook | {"url": _address(job)}


def apply(job: Job, reason: str) -> Change:
    """Makes the previewed change. Asked again, it returns the change already made."""
    with write_lock():
        job.refresh_from_db()
        if "change" not in job.result:
            with answering(lambda question: _was_shown(job, question)):
                change = Proposal(**job.arguments).carry_out(job.owner, reason)
            change.refresh_from_db()  # As the preview read it: PostgreSQL reorders JSON's keys.
            with override(job.language):
                differences = _differences(change)
            if job.result.get("differences") not in (None, differences):
                raise Conflict(_("What this would replace has changed since. Preview it again."))
            job.result["change"] = change.pk
            job.save(update_fields=["result"])
        return Change.objects.get(pk=job.result["change"])


def _was_shown(job: Job, question: Question) -> bool:
    if question.key not in job.result.get("questions", ()):
        raise Conflict(_("What this would replace has changed since. Preview it again."))
    return True


def _rehearse(proposal: Proposal, by: Account | None) -> tuple[dict[str, Any], list[int]]:
    """What a write does that is about to be rolled back, and the ladders that it leaves stale."""
    newest = Player.objects.aggregate(pk=Max("pk", default=0))["pk"]
    questions: dict[str, str] = {}
    with answering(lambda question: bool(questions.setdefault(question.key, question.message))):
        change = Change.objects.get(pk=proposal.carry_out(by).pk)
    # These rows will not outlast the rehearsal, or will not look like this after it.
    notes = {player.pk: str(player) for player in Player.objects.filter(pk__gt=newest)}
    gone = change.players.exclude(merged_into=None).values_list("pk", flat=True)
    outlook = {
        "moves": change.moves,
        "newcomers": list(notes.items()),
        "merged": list(gone),
        "differences": _differences(change),
        "questions": questions,
    }
    return outlook, list(change.stale_marks.values_list("ladder", flat=True))


def _differences(change: Change) -> list[list[str]]:
    return [list(map(str, each)) for each in Event.of(change).differences()]


def _require_organiser(account: Account | None, ladder_ids: Iterable[int]) -> None:
    own = set(organised_by(account).values_list("pk", flat=True)) if account else set()
    if not (account and account.is_superuser) and not (own and own.issuperset(ladder_ids)):
        raise PermissionDenied(_("This takes the right to every ladder that it changes."))


def _address(job: Job) -> str:
    return reverse("preview", args=[job.pk])
