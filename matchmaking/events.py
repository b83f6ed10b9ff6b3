"""Each step of a match. Logging one is what moves the match on."""

from datetime import timedelta
from typing import ClassVar

from django.utils import timezone

from core.words import gettext_noop
from ladder.events.base import Audience, PlayerEvent
from ladder.events.journal import changing
from ladder.models import Actor
from matchmaking.models import Match
from players.models import Player

State = Match.State
WEEK, PAIRING_LASTS = timedelta(days=7), timedelta(hours=24)


class MatchEvent(PlayerEvent):
    """`player` took the step, or is on side 1 if neither did."""

    audience = Audience.ORGANISERS
    state: ClassVar[str]
    lasts: ClassVar[timedelta | None] = None  # After that, the state runs out.
    match: int


class Paired(MatchEvent):
    action = "match.paired"
    title = gettext_noop("Paired %(player)s with %(other)s from the queue")
    state, lasts = State.AGREED, PAIRING_LASTS


class Invited(MatchEvent):
    action = "match.invited"
    title = gettext_noop("%(player)s invited %(other)s")
    audience = Audience.PLAYERS
    state, lasts = State.INVITED, WEEK


class Accepted(MatchEvent):
    action = "match.accepted"
    title = gettext_noop("%(player)s accepted an invitation from %(other)s")
    audience = Audience.PLAYERS
    state, lasts = State.AGREED, 2 * WEEK


class Declined(MatchEvent):
    action = "match.declined"
    title = gettext_noop("%(player)s declined an invitation from %(other)s")
    audience = Audience.PLAYERS
    state = State.DECLINED


class CalledOff(MatchEvent):
    action = "match.called_off"
    title = gettext_noop("A game of %(player)s and %(other)s was called off")
    audience = Audience.PLAYERS
    state = State.CALLED_OFF


class Expired(MatchEvent):
    action = "match.expired"
    title = gettext_noop("A game of %(player)s and %(other)s ran out of time")
    audience = Audience.PLAYERS
    state = State.EXPIRED


class Reported(MatchEvent):
    action = "match.reported"
    title = gettext_noop("%(player)s reported a game against %(other)s")
    state, lasts = State.REPORTED, WEEK


class Withdrawn(MatchEvent):
    action = "match.withdrawn"
    title = gettext_noop("%(player)s withdrew a report of a game against %(other)s")
    state, lasts = State.AGREED, Accepted.lasts


class Disputed(MatchEvent):
    action = "match.disputed"
    title = gettext_noop("%(player)s disputed a report by %(other)s")
    state = State.REFERRED


class Unanswered(MatchEvent):
    action = "match.unanswered"
    title = gettext_noop("A report on %(player)s and %(other)s went to the organisers")
    state = State.REFERRED


class Dismissed(MatchEvent):
    action = "match.dismissed"
    title = gettext_noop("Ruled that a game of %(player)s and %(other)s does not count")
    state = State.DISMISSED


class Settled(MatchEvent):
    action = "match.settled"
    title = gettext_noop("A game of %(player)s and %(other)s has its result")
    audience = Audience.PLAYERS
    state = State.FINISHED


def advance(
    match: Match,
    event: type[MatchEvent],
    by: Actor,
    player: Player | None = None,
    lasting: timedelta | None = None,
) -> Match:
    """Any step frees the players of a pairing to queue again."""
    with changing(by) as journal:
        lasting = lasting or event.lasts
        match.state, match.due_at = event.state, timezone.now() + lasting if lasting else None
        match.save()
        match.entries.all().delete()
        player = player or match.player1
        logged = event(match=match.pk, player=player.pk, other=match.opponent_of(player).pk)
        journal.log(logged, match.ladder)
    return match
