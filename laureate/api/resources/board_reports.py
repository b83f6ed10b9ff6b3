"""Checking in and reporting a board, on a player's behalf."""

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from core.refusals import Refusal
from desk.board_reports import board_to_report, match_on, report_board
from desk.reports import confirm
from ladder.kinds.fields import PICK
from ladder.kinds.placings import PLACE
from ladder.kinds.two_sides import BRILLIANCY, SCORE, TwoSides
from ladder.models import ApiKey, Ladder
from laureate.api.callers import require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import (
    OPTIONAL,
    Body,
    Moment,
    NameOrId,
    Output,
    Text,
    Values,
    request_field,
    whole,
    with_fields,
)
from laureate.api.finding import name_given, own_tournament, player_at
from laureate.api.paging import PageQuery, page_by_id, paged
from laureate.api.resources.game_requests import TWO_PLAYER_FIELDS
from laureate.api.resources.replies import PlayerSerializer
from matchmaking.models import LONGEST_OBJECTION, Match, Report
from matchmaking.reports import dispute
from players.models import Player
from tournaments.check_in import check_in, leave_out_absent
from tournaments.models import MOST_ENTRIES, MOST_ROUNDS, Tournament

SIDE_FIELDS = (PLACE, SCORE, BRILLIANCY, PICK)


class NewCheckInsSerializer(Body):
    players = serializers.ListField(child=NameOrId(), min_length=1, max_length=MOST_ENTRIES)


class CheckInsSerializer(Output):
    checked_in = PlayerSerializer(many=True)
    absent = PlayerSerializer(many=True, help_text="Entrants who have not checked in.")


class LeftOutSerializer(Output):
    left_out = PlayerSerializer(many=True)


@with_fields(SIDE_FIELDS, request_field)
class ReportedSideSerializer(Body):
    pass


@with_fields(TWO_PLAYER_FIELDS, request_field)
class NewReportSerializer(Body):
    player = NameOrId(help_text="Whose word this is.")
    round = whole(
        MOST_ROUNDS,
        1,
        help_text="Required if reports count at once. Otherwise the default is their earliest.",
        **OPTIONAL,
    )
    outcome = serializers.ChoiceField(
        list(TwoSides.outcomes), help_text="Side 1 is the board's `first`.", **OPTIONAL
    )
    no_show = serializers.BooleanField(required=False, help_text="The other side did not come.")
    sides = ReportedSideSerializer(many=True, required=False, help_text="In the board's order.")
    played_at = Moment(help_text="The default is now.", **OPTIONAL)


class ReportSerializer(Output):
    id = serializers.IntegerField(help_text="A changed report has a new one.")
    round = serializers.IntegerField(source="match.round", allow_null=True)
    reporter = PlayerSerializer()
    headline = serializers.CharField(source="__str__")
    no_show = serializers.BooleanField(source="is_forfeit")
    state = serializers.CharField(
        source="match.state",
        help_text="`reported` awaits an opponent, `referred` the organisers. `finished` counts.",
    )
    objection = serializers.CharField(allow_blank=True)
    game = serializers.IntegerField(source="match.game_id", allow_null=True)


class ConfirmationSerializer(Body):
    player = NameOrId(help_text="Who answers.")


class DisputeSerializer(ConfirmationSerializer):
    objection = Text(max_length=LONGEST_OBJECTION)


def _player(key: ApiKey, values: Values, ladder: Ladder) -> Player:
    return name_given(values["player"], "player", key, ladder).player


def _organised(request: Request, slug: str) -> Tournament:
    if not isinstance(request.auth, ApiKey):
        raise NotAuthenticated
    return own_tournament(request.auth, slug)


def _check_ins(tournament: Tournament) -> Values:
    entries = tournament.entries.filter(is_withdrawn=False).select_related("player")
    return {
        "checked_in": [entry.player for entry in entries if entry.is_checked_in],
        "absent": [entry.player for entry in entries if not entry.is_checked_in],
    }


class CheckIns(Endpoint):
    @reads("list_check_ins", CheckInsSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List who has checked in.

        This takes a key for the ladder.
        """
        return _check_ins(_organised(request, slug))

    @writes("check_in", CheckInsSerializer, NewCheckInsSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Check entrants in, from the day before the tournament until its draw."""
        tournament = own_tournament(key, slug)
        players = [
            name_given(given, f"players[{index}]", key, tournament.ladder).player
            for index, given in enumerate(values["players"])
        ]
        check_in(tournament, players, by=key)
        return _check_ins(tournament)


class OneCheckIn(Endpoint):
    @writes("check_out", None)
    def delete(self, key: ApiKey, values: Values, slug: str, player: str) -> None:
        """Take back a check-in."""
        check_in(own_tournament(key, slug), [player_at(key, player)], is_here=False, by=key)


class Absentees(Endpoint):
    @writes("leave_out_absent", LeftOutSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Withdraw the entrants who have not checked in."""
        return {"left_out": leave_out_absent(own_tournament(key, slug), by=key)}


def _as_report(match: Match, side: int, values: Values) -> Report:
    kind, sides = match.ladder.kind, values.get("sides", [])
    if sides and len(sides) != len(match.teams):
        raise Refusal(_("This board has %d sides.") % len(match.teams), "sides")
    report = Report(match=match, side=side, played_at=values.get("played_at") or timezone.now())
    if values.get("no_show"):
        report.is_forfeit, report.outcome = True, values.get("outcome") or f"side{side}"
        return report
    given = {field.name: values.get(field.name) for field in kind.game_fields}
    for number, figures in enumerate(sides, 1):
        given |= {f"{name}{number}": value for name, value in figures.items()}
    report.details = {"first": int(kind.two_player)}
    report.details |= {name: value for name, value in given.items() if value is not None}
    report.outcome = values.get("outcome") or kind.outcome_by_scores(report.as_draft())
    return report


class Reports(Endpoint):
    @reads("list_reports", paged(ReportSerializer), PageQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List the reports that wait for an opponent or an organiser.

        This takes a key for the ladder. To overrule one, record its board's game.
        """
        waiting = _organised(request, slug).matches.reported()
        return page_by_id(request, Report.objects.filter(match__in=waiting), query)

    @writes("report_board", ReportSerializer, NewReportSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Report:
        """Report a board in a player's name.

        It counts once an opponent confirms it or reports the same, or at once if the tournament
        `trusts_reports`. If an opponent has reported otherwise, the answer is 409.
        """
        tournament = own_tournament(key, slug)
        player = _player(key, values, tournament.ladder)
        match = match_on(board_to_report(tournament, player, values.get("round")), player)
        report = _as_report(match, match.side_of(player), values)
        return report_board(report, by=key, despite_scores=True).report


def _answered(key: ApiKey, values: Values, pk: int) -> tuple[Match, Player]:
    match = Match.objects.in_full().filter(report=pk, origin=Match.Origin.BOARD).first()
    if match is None:
        raise Missing(_("There is no report %d. It may have been changed or withdrawn.") % pk)
    player = _player(key, values, require_ladder(key, match.ladder))
    if player not in match.players:
        raise Refusal(_("%s is not in this game.") % player, "player")
    return match, player


class Confirmations(Endpoint):
    @writes("confirm_report", ReportSerializer, ConfirmationSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Report:
        """Confirm a board's report in an opponent's name."""
        confirm(*_answered(key, values, id), id, by=key)
        return Report.objects.get(pk=id)


class Disputes(Endpoint):
    @writes("dispute_report", ReportSerializer, DisputeSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Report:
        """Dispute a board's report, which then goes to the organisers."""
        dispute(*_answered(key, values, id), id, values["objection"], by=key)
        return Report.objects.get(pk=id)
