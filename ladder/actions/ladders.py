"""Creating, renaming and archiving a ladder, and saying who organises it."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.events.base import Audience, Difference, Event, Ref, column_differences
from ladder.events.journal import changing
from ladder.models import Actor, Change, Ladder
from ladder.presets import PRESETS
from ladder.settings import Settings
from players.models import Account


class LadderCreated(Event):
    action = "ladder.created"
    title = gettext_noop("Created the ladder")


class LadderArchived(Event):
    action = "ladder.archived"
    title = gettext_noop("Archived the ladder")


class LadderReopened(Event):
    action = "ladder.reopened"
    title = gettext_noop("Reopened the ladder")


class LadderRenamed(Event):
    action = "ladder.renamed"
    title = gettext_noop("Renamed the ladder")
    before: dict[str, str]
    after: dict[str, str]

    def differences(self) -> Iterable[Difference]:
        return column_differences(Ladder, self.before, self.after)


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


def create_ladder(
    slug: str,
    preset: str,
    *,
    title: str = "",
    language: str = "",
    board: str = "",
    settings: Settings | None = None,
    by: Actor,
) -> Ladder:
    if preset not in PRESETS:
        raise Refusal(_("The preset must be one of: %s.") % ", ".join(PRESETS), "preset")
    ladder = Ladder(
        slug=slug,
        title=title or slug.replace("-", " ").replace("_", " ").capitalize(),
        language=language,
        board=board,
        preset=preset,
        settings=PRESETS[preset].clean(PRESETS[preset].settings | (settings or {})),
    )
    with changing(by) as journal:
        check_ladder(ladder)
        ladder.save()
        journal.log(LadderCreated(), ladder)
    return ladder


def check_ladder(ladder: Ladder) -> None:
    try:
        ladder.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refusal(f"{field}: {messages[0]}", field) from error
    others = Ladder.objects.exclude(pk=ladder.pk)
    if others.filter(slug=ladder.slug).exists():
        raise Refusal(_("There is already a ladder at the address “%s”.") % ladder.slug, "slug")
    if others.filter(title=ladder.title, language=ladder.language, board=ladder.board).exists():
        raise Refusal(_("There is already a ladder called “%s”.") % ladder, "title")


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
        return journal.log(LadderRenamed(before=before, after=after), ladder)


def set_archived(ladder: Ladder, is_archived: bool, *, by: Actor) -> None:
    with changing(by) as journal:
        differing = Ladder.objects.filter(pk=ladder.pk).exclude(is_archived=is_archived)
        if differing.update(is_archived=is_archived):
            journal.log(LadderArchived() if is_archived else LadderReopened(), ladder)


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
