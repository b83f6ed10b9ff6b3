"""Who organises a ladder."""

from django.utils.translation import gettext as _

from core.refusals import Conflict
from core.words import gettext_noop
from ladder.events.base import Audience, Event, Ref
from ladder.events.journal import changing
from ladder.models import Actor, Change, Ladder
from players.models import Account


class OrganiserAppointed(Event):
    action = "organiser.appointed"
    title = gettext_noop("Made %(account)s an organiser")
    audience = Audience.ORGANISERS
    account: int

    def words(self) -> dict[str, object]:
        return {"account": Ref(Account, self.account, _("an account since closed"))}


class OrganiserDismissed(OrganiserAppointed):
    action = "organiser.dismissed"
    title = gettext_noop("Removed %(account)s as an organiser")


def appoint_organiser(ladder: Ladder, account: Account, *, by: Actor) -> Change:
    with changing(by) as journal:
        if ladder.organisers.contains(account):
            raise Conflict(_("%s already organises this ladder.") % account, "account")
        ladder.organisers.add(account)
        return journal.log(OrganiserAppointed(account=account.pk), ladder)


def dismiss_organiser(ladder: Ladder, account: Account, *, by: Actor) -> Change:
    with changing(by) as journal:
        if not ladder.organisers.contains(account):
            raise Conflict(_("%s does not organise this ladder.") % account, "account")
        ladder.organisers.remove(account)
        return journal.log(OrganiserDismissed(account=account.pk), ladder)
