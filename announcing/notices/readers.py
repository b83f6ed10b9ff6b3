"""Whom each event in the log is news to."""

from collections.abc import Sequence

from django.db.models import Q

from announcing.events import WebhookStopped
from announcing.models import Receiver
from announcing.notices.boards import brackets_moved_by, newly_paired, tournaments_to_tell_of
from announcing.notices.channels import channel_of, site_channels
from announcing.notices.kinds import KINDS
from announcing.queueing import queue_notices
from announcing.reading import log_reader
from ladder.events.base import Audience, Event
from matchmaking.events import Dismissed, Invited, MatchEvent, Paired, Reported, Ruled
from players.models import Account
from tournaments.events import TournamentEvent

MATCH_NOTICES: dict[type[Event], str] = {
    Invited: "challenge",
    Paired: "pairing",
    Reported: "report",
    Ruled: "ruling",
    Dismissed: "ruling",
}


@log_reader("match notices", *MATCH_NOTICES)
def tell_of_matches(events: Sequence[Event]) -> None:
    for event in events if site_channels() else ():
        assert isinstance(event, MatchEvent)
        kind = MATCH_NOTICES[type(event)]
        players = Account.objects.filter(player__in=event.about())
        concerned = (a for a in players if channel_of(a) and KINDS[kind](a, event.match))
        queue_notices(concerned, kind, event.match, event.change)


@log_reader("board notices")
def tell_of_boards(events: Sequence[Event]) -> None:
    public = [event for event in events if event.audience == Audience.PUBLIC]
    if not (public and site_channels()):
        return
    brackets = brackets_moved_by(public)  # Only there does a result pair anybody.
    named = {event.tournament for event in public if isinstance(event, TournamentEvent)}
    changed = Q(pk__in=named) | Q(parent__in=named) | Q(pk__in=brackets.values("pk"))
    for tournament in tournaments_to_tell_of().filter(changed):
        queue_notices(newly_paired(tournament), "boards", tournament.pk, public[-1].change)


@log_reader("webhook notices", WebhookStopped)
def tell_of_stopped_webhooks(events: Sequence[Event]) -> None:
    """Whoever connected it is told, or failing that the administrators."""
    for event in events:
        assert isinstance(event, WebhookStopped)
        webhook = Receiver.objects.filter(pk=event.webhook).first()
        if webhook is None or event.why == Receiver.Stopped.BY_HAND:
            continue
        owner, administrators = webhook.owner, Account.objects.filter(is_superuser=True)
        can_mend = owner and channel_of(owner) and event.why != Receiver.Stopped.BARRED
        readers = [owner] if owner and can_mend else administrators
        queue_notices(readers, "stopped_webhook", webhook.pk, event.change)
