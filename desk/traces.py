"""Where a name can be left by the way: reasons, notes, jobs, uploads, sessions and logs."""

import re
from collections.abc import Collection, Iterator

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.db.models import F, Q, QuerySet

from core.models import Job, Submission
from core.stock_phrases import ERASED
from desk.imports.models import ColumnChoices, Upload
from desk.imports.uploads import discard
from desk.look import blank_welcomes
from desk.sign_in_methods import outside_accounts
from ladder.actions.corrections import EDITS
from ladder.actions.previews import previews
from ladder.kinds.fields import NOTE
from ladder.models import Change, Game
from ladder.models.change import LONGEST_REASON
from matchmaking.models import Match, Report
from players.lookup import match_names
from players.models import Account, Player
from players.sessions import end_sessions
from players.spelling import APOSTROPHE

# Away from the player, a shorter id, such as “12”, is likely to mean something else.
TELLING_ID = 5


def remove_account(account: Account) -> None:
    addresses = EmailAddress.objects.filter(user=account).values_list("email", flat=True)
    words = {account.username, account.email, account.get_full_name(), *addresses}
    for linked in outside_accounts(account):
        words.update(_texts(linked.extra_data))
        if len(linked.uid) >= TELLING_ID:
            words.add(linked.uid)
    end_sessions(account)
    _remove(words, Change.objects.filter(account=account))
    Account.objects.filter(pk=account.pk).delete()


def remove_mentions(player: Player, names: set[str], account_ids: set[str]) -> None:
    """Call this once the player no longer has these names."""
    about = Change.players.through.objects.filter(player=player).values("change")
    own_changes = Change.objects.filter(Q(pk__in=about) | Q(game__in=player.seats.values("game")))
    _remove(names | {text for text in account_ids if len(text) >= TELLING_ID}, own_changes)
    pattern = _pattern(names | account_ids)
    _blank_reasons(own_changes, pattern)
    own_reports = Report.objects.filter(match__in=Match.objects.of(player))
    _blank_notes(Game.objects.played_by(player), own_reports, pattern)
    # A sheet that waits to be imported could name the player in any encoding, or in its preview.
    for upload in Upload.objects.all():
        discard(upload)


def _remove(words: Collection[str], own_changes: QuerySet[Change]) -> None:
    # Elsewhere in the log, a name that another player has too is likely to mean that player.
    _blank_reasons(own_changes, _pattern(words))
    unique = [word for word, bearers in match_names(words).items() if not bearers]
    _blank_reasons(Change.objects.all(), _pattern(unique))
    _blank_notes(Game.including_unpublished.all(), Report.objects.all(), _pattern(unique))
    blank_welcomes(_pattern(unique))

    pattern = _pattern(words)
    for choices in ColumnChoices.objects.all():  # A result such as “Ann resigned”.
        choices.meanings = {k: v for k, v in choices.meanings.items() if not pattern.search(k)}
        choices.save(update_fields=["meanings"])
    # Others' work in progress holds only ids, and must not be lost to a name such as “Games”.
    for job in list(Job.objects.exclude(state=Job.State.WAITING) | previews()):
        texts = _texts([job.title, job.stage, job.error, job.arguments, job.result])
        if any(map(pattern.search, texts)):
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
            blanked = pattern.sub(ERASED, reason)
            Change.objects.filter(pk=pk).update(reason=blanked[:LONGEST_REASON])


def _blank_notes(
    games: QuerySet[Game], reports: QuerySet[Report], pattern: re.Pattern[str]
) -> None:
    """The log's copies are blanked alike, so that an undo still fits and brings no name back."""

    def blanked(note: str) -> str:
        return pattern.sub(ERASED, note)[: NOTE.longest].rstrip()

    for pk, note in list(games.exclude(note="").values_list("pk", "note")):
        if pattern.search(note):
            # A form that is still open must not save the name again.
            games.filter(pk=pk).update(note=blanked(note), version=F("version") + 1)
    for report in list(reports.filter(details__has_key="note")):
        if pattern.search(note := report.details["note"]):
            reports.filter(pk=report.pk).update(details=report.details | {"note": blanked(note)})
    # The log outlives the games of an undone import.
    edits = Change.objects.filter(Q(game__in=games) | Q(game=None), action__in=EDITS)
    for pk, details in list(edits.values_list("pk", "details")):
        states = [details["before"], details["after"]]
        if named := [state for state in states if pattern.search(state.get("note", ""))]:
            for state in named:
                state["note"] = blanked(state["note"])
            Change.objects.filter(pk=pk).update(details=details)


def _pattern(words: Collection[str]) -> re.Pattern[str]:
    """Any of the words, whole and in any case. Without words it matches nothing."""
    choices = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    choices = APOSTROPHE.sub(f"(?:{APOSTROPHE.pattern})", choices)
    return re.compile(rf"(?<!\w)(?:{choices or '(?!)'})(?!\w)", re.IGNORECASE)
