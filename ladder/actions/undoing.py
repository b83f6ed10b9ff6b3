from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Conflict
from ladder.actions.previews import previewable
from ladder.events.base import Event
from ladder.models import Actor, Change


@previewable("undo")
def undo(change: Change, *, by: Actor, reason: str = "") -> Change:
    """An undo is an ordinary write, with its own place in the log, and so can be undone in turn."""
    with write_lock():
        if earlier := Change.objects.filter(undoes=change).first():
            raise Conflict(_("Change %d has undone this already.") % earlier.pk)
        reversal = Event.of(change).undo(by, reason)
        reversal.undoes = change
        reversal.save(update_fields=["undoes"])
        return reversal
