"""The places where a name can be left by the way: reasons, jobs, uploads, sessions and logs."""

import re
from collections.abc import Collection, Iterator

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from core.models import Job, Submission
from desk.imports.models import Upload
from desk.imports.uploads import discard
from ladder.actions.previews import previews
from ladder.models import Change
from ladder.models.change import LONGEST_REASON
from players.lookup import match_names
from players.models import Account, Player
from players.sessions import end_sessions
from players.spelling import APOSTROPHE


def remove_account(account: Account) -> None:
    addresses = EmailAddress.objects.filter(user=account).values_list("email", flat=True)
    words = {account.username, account.email, account.get_full_name(), *addresses}
    end_sessions(account)
    _remove(words, Change.objects.filter(account=account))
    Account.objects.filter(pk=account.pk).delete()


def remove_mentions(player: Player, words: Collection[str]) -> None:
    """Call this once the player no longer has these names."""
    about = Change.players.through.objects.filter(player=player).values("change")
    _remove(words, Change.objects.filter(Q(pk__in=about) | Q(game__in=player.seats.values("game"))))
    # A sheet that waits to be imported could name the player in any encoding, or in its preview.
    for upload in Upload.objects.all():
        discard(upload)


def _remove(words: Collection[str], own_changes: QuerySet[Change]) -> None:
    # Elsewhere in the log, a name that another player has too is likely to mean that player.
    _blank_reasons(own_changes, _pattern(words))
    unique = [word for word, bearers in match_names(words).items() if not bearers]
    _blank_reasons(Change.objects.all(), _pattern(unique))

    pattern = _pattern(words)
    # Others' work in progress holds only ids, and must not be lost to a name such as “Games”.
    for job in list(Job.objects.exclude(state=Job.State.WAITING) | previews()):
        if any(
            map(
                pattern.search, _texts([job.title, job.stage, job.error, job.arguments, job.result])
            )
        ):
            job.delete()
    for model, column in ((Submission, "location"), (LogEntry, "object_repr")):
        for pk, text in list(model._default_manager.values_list("pk", column)):
            if pattern.search(text):
                model._default_manager.filter(pk=pk).delete()


def _texts(value: object) -> Iterator[str]:
    """Every string value in some JSON."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _blank_reasons(changes: QuerySet[Change], pattern: re.Pattern[str]) -> None:
    for pk, reason in list(changes.exclude(reason="").values_list("pk", "reason")):
        if pattern.search(reason):
            blanked = pattern.sub(_("[erased]"), reason)
            Change.objects.filter(pk=pk).update(reason=blanked[:LONGEST_REASON])


def _pattern(words: Collection[str]) -> re.Pattern[str]:
    """Any of the words, whole and in any case. Without words it matches nothing."""
    choices = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    choices = APOSTROPHE.sub(f"(?:{APOSTROPHE.pattern})", choices)
    return re.compile(rf"(?<!\w)(?:{choices or '(?!)'})(?!\w)", re.IGNORECASE)
