"""Each step of a match. Logging one is what moves the match on."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, ClassVar

from django.utils import timezone

from core.words import gettext_noop
from ladder.events.base import Audience, PlayerEvent
from ladder.events.journal import changing
from ladder.models import Actor
from matchmaking.models import Match
from matchmaking.pace import time_to_play
from players.models import Player

State = Match.State
WEEK = timedelta(days=7)
UNPLAYED = {"", State.INVITED, State.AGREED, State.DECLINED, State.CALLED_OFF, State.EXPIRED}


class MatchEvent(PlayerEvent):
    """`player` took the step, or is on side 1 if neither did.

    Whatever its audience, the feed shows it to the keys of its ladder, which speak for the players.
    """

    audience = Audience.ORGANISERS
    state: ClassVar[str]
    lasts: ClassVar[timedelta | None] = None  # After that, the state runs out.
    match: int
    others: Sequence[int] = ()  # The rest of a group.

    def about(self) -> list[int]:
        return [*super().about(), *self.others]

    def public_form(self) -> dict[str, Any]:
        return {"match": self.match}


class FriendAsked(PlayerEvent):
    action = "queue.friend_asked"
    title = gettext_noop("%(player)s asked %(other)s to join the queue together")
    audience = Audience.PLAYERS


class Paired(MatchEvent):
    action = "match.paired"
    title = gettext_noop("Paired %(player)s with %(other)s from the queue")
    audience = Audience.PLAYERS
    state = State.AGREED


class Invited(MatchEvent):
    action = "match.invited"
    title = gettext_noop("%(player)s invited %(other)s")
    audience = Audience.PLAYERS
    state, lasts = State.INVITED, WEEK


class Accepted(MatchEvent):
    action = "match.accepted"
    title = gettext_noop("%(player)s accepted an invitation from %(other)s")
    audience = Audience.PLAYERS
    state = State.AGREED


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
    state = State.AGREED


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


class Ruled(MatchEvent):
    action = "match.ruled"
    title = gettext_noop("Ruled on the result of a game of %(player)s and %(other)s")
    state = State.FINISHED


def advance(
    match: Match,
    event: type[MatchEvent],
    by: Actor,
    player: Player | None = None,
    lasting: timedelta | None = None,
) -> Match:
    """Any step frees the players of a pairing to queue again."""
    # Public pages know of a match only from its report onwards.
    with changing(by, privately={match.state, event.state} <= UNPLAYED) as journal:
        lasting = lasting or event.lasts
        if event.state == State.AGREED:
            lasting = time_to_play(match.ladder, match.origin)
        match.state, match.due_at = event.state, timezone.now() + lasting if lasting else None
        match.save()
        match.entries.all().delete()
        player = player or match.player1
        other = match.opponent_of(player)
        others = sorted(match.player_ids - {player.pk, other.pk})
        logged = event(match=match.pk, player=player.pk, other=other.pk, others=others)
        journal.log(logged, match.ladder)
    return match
