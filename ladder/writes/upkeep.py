"""Changes to a ladder that move no rating."""

from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Ladder
from ladder.writes.ladders import check_ladder
from ladder.writes.log import changing
from players.models import Account
from players.refusals import Conflict, Refusal


def rename_ladder(ladder: Ladder, *, title: str, language: str, board: str, by: Actor) -> Change:
    """The address stays, so that links and game servers go on working."""
    after = {"title": title, "language": language, "board": board}
    with changing(by) as journal:
        ladder = Ladder.objects.get(pk=ladder.pk)
        before = {name: getattr(ladder, name) for name in after}
        if before == after:
            raise Refusal(_("Nothing has changed."))
        ladder.title, ladder.language, ladder.board = title, language, board
        check_ladder(ladder)
        ladder.save(update_fields=after)
        return journal.log("ladder.renamed", [ladder], before=before, after=after)


def set_archived(ladder: Ladder, is_archived: bool, *, by: Actor) -> None:
    with changing(by) as journal:
        differing = Ladder.objects.filter(pk=ladder.pk).exclude(is_archived=is_archived)
        if differing.update(is_archived=is_archived):
            journal.log("ladder.archived" if is_archived else "ladder.reopened", [ladder])


def appoint_organiser(ladder: Ladder, account: Account, *, by: Actor) -> Change:
    with changing(by) as journal:
        if ladder.organisers.contains(account):
            raise Conflict(_("%s already organises this ladder.") % account, "account")
        ladder.organisers.add(account)
        return journal.log("organiser.appointed", [ladder], account=account.pk)


def dismiss_organiser(ladder: Ladder, account: Account, *, by: Actor) -> Change:
    with changing(by) as journal:
        if not ladder.organisers.contains(account):
            raise Conflict(_("%s does not organise this ladder.") % account, "account")
        ladder.organisers.remove(account)
        return journal.log("organiser.dismissed", [ladder], account=account.pk)
