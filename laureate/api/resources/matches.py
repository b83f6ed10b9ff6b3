"""Invitations and pairings, on a player's behalf."""

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal
from desk.games import submit_game
from desk.reports import brought_up_to_date
from ladder.access import organised_by
from ladder.models import ApiKey
from laureate.api.callers import require_key, require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import Body, NameOrId, PlayerParameter, Text, Values
from laureate.api.finding import ladder_at, player_asked_for, player_in
from laureate.api.paging import PageQuery, page_by_id, paged
from laureate.api.resources.end_screens import EndScreenSerializer, end_screen
from laureate.api.resources.game_requests import Drafter, ResultFields, seats_field
from laureate.api.resources.match_replies import MatchSerializer, shown_match, shown_matches
from matchmaking.matches import accept, call_off, decline, invite
from matchmaking.models import Match
from players.models import Player


class MatchQuery(PageQuery):
    ladder = Text("The default is all of the key's.", required=False)
    player = PlayerParameter(required=False)
    state = serializers.ChoiceField(
        ["open", "any", *Match.State.values],
        default="open",
        help_text="`open` is `invited`, `agreed`, `reported` and `referred`.",
    )


class OnBehalfSerializer(Body):
    player = NameOrId(help_text="In whose name this is done.")


class NewInvitationSerializer(OnBehalfSerializer):
    opponent = NameOrId()
    rated = serializers.BooleanField(default=True)


class PairingResultSerializer(ResultFields):
    seats = seats_field()


def own_match(key: ApiKey, pk: int) -> Match:
    match = Match.objects.in_full().filter(pk=pk).first()
    if match is None:
        raise Missing(_("There is no match %d.") % pk)
    require_ladder(key, match.ladder)
    return match


def _own_pairing(key: ApiKey, pk: int) -> Match:
    if not Match.objects.filter(pk=pk, origin=Match.Origin.QUEUE).exists():
        raise Missing(_("There is no pairing %d.") % pk)
    return own_match(key, pk)


def on_behalf(key: ApiKey, values: Values, pk: int) -> tuple[Match, Player]:
    """The match as it is by now, and its player for whom the key speaks."""
    match = brought_up_to_date(own_match(key, pk))
    player = player_in(values, key, match.ladder)
    if player not in match.players:
        raise Refusal(_("%s is not in this game.") % player, "player")
    return match, player


def _record_result(key: ApiKey, values: Values, match: Match) -> Values:
    draft = Drafter(match.ladder, key, values).new_game(values)
    return end_screen(submit_game(match.ladder, draft, by=key, match=brought_up_to_date(match)))


class Invitations(Endpoint):
    @writes("invite", MatchSerializer, NewInvitationSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Invite an opponent, on a two-player ladder.

        Repeating it gives the same invitation. Two that cross, on the same terms, are agreed.
        """
        ladder = require_ladder(key, ladder_at(slug))
        both = (player_in(values, key, ladder, field) for field in ("player", "opponent"))
        return shown_match(invite(ladder, *both, rated=values["rated"], by=key))


class Matches(Endpoint):
    @reads("list_matches", paged(MatchSerializer), MatchQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List invitations, pairings and reported games, oldest first.

        This takes a key, and lists those of its ladders.
        """
        key = require_key(request)
        matches = Match.objects.filter(ladder__in=organised_by(key))
        if "ladder" in query:
            ladder = require_ladder(key, ladder_at(query["ladder"], "ladder"))
            matches = matches.filter(ladder=ladder)
        if "player" in query:
            matches = matches.of(player_asked_for(key, query["player"], "player"))
        if (state := query["state"]) != "any":
            matches = matches.open() if state == "open" else matches.filter(state=state)
        page = page_by_id(request, matches.only("pk"), query)
        return page | {"results": shown_matches([match.pk for match in page["results"]])}


class OneMatch(Endpoint):
    @reads("get_match", MatchSerializer)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """Get an invitation, a pairing or a reported game.

        This takes a key for the ladder.
        """
        return shown_match(own_match(require_key(request), id))


class Acceptances(Endpoint):
    @writes("accept_invitation", MatchSerializer, OnBehalfSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Accept an invitation."""
        return shown_match(accept(*on_behalf(key, values, id), by=key))


class Refusals(Endpoint):
    @writes("decline_invitation", MatchSerializer, OnBehalfSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Decline an invitation."""
        return shown_match(decline(*on_behalf(key, values, id), by=key))


class Cancellations(Endpoint):
    @writes("call_off_match", MatchSerializer, OnBehalfSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Withdraw an invitation, or call off a game.

        For a week, another side can still report a game that was agreed.
        """
        return shown_match(call_off(*on_behalf(key, values, id), by=key))


class MatchResults(Endpoint):
    @writes("record_match_result", EndScreenSerializer, PairingResultSerializer, status=201)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Record the result of a match.

        It counts at once, without the players' confirmation. If they have reported otherwise or
        are in dispute, it is a ruling, which a key made by one of them may be refused.
        """
        return _record_result(key, values, own_match(key, id))


class OnePairing(Endpoint):
    @reads("get_pairing", MatchSerializer)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """Get a pairing.

        A pairing is a match that the queue made, so `matches/{id}/` has it too.
        """
        return shown_match(_own_pairing(require_key(request), id))


class PairingResults(Endpoint):
    @writes("report_pairing", EndScreenSerializer, PairingResultSerializer, status=201)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Record the result of a pairing.

        It does what `matches/{id}/result/` does.
        """
        return _record_result(key, values, _own_pairing(key, id))
