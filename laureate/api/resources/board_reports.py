"""Checking in and reporting a board, on a player's behalf."""

from rest_framework import serializers
from rest_framework.request import Request

from desk.board_reports import board_to_report, match_on, report_board
from ladder.models import ApiKey
from laureate.api.callers import require_key
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.fields import (
    OPTIONAL,
    Body,
    NameOrId,
    Output,
    Values,
    whole,
)
from laureate.api.finding import own_tournament, player_at, player_in, players_given
from laureate.api.paging import PageQuery, page_by_id, paged
from laureate.api.resources.match_replies import ReportSerializer
from laureate.api.resources.replies import PlayerSerializer
from laureate.api.resources.reports import ReportFields, as_report
from matchmaking.models import Report
from tournaments.check_in import check_in, leave_out_absent
from tournaments.models import MOST_ENTRIES, MOST_ROUNDS, Tournament


class NewCheckInsSerializer(Body):
    players = serializers.ListField(child=NameOrId(), min_length=1, max_length=MOST_ENTRIES)


class CheckInsSerializer(Output):
    checked_in = PlayerSerializer(many=True)
    absent = PlayerSerializer(many=True, help_text="Entrants who have not checked in.")


class LeftOutSerializer(Output):
    left_out = PlayerSerializer(many=True)


class NewReportSerializer(ReportFields):
    """Side 1 is the board's `first`."""

    round = whole(
        MOST_ROUNDS,
        1,
        help_text="Required if reports count at once. Otherwise the default is their earliest.",
        **OPTIONAL,
    )
    no_show = serializers.BooleanField(required=False, help_text="The other side did not come.")


def _organised(request: Request, slug: str) -> Tournament:
    return own_tournament(require_key(request), slug)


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
        players = players_given(values["players"], "players", key, tournament.ladder)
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
        player = player_in(values, key, tournament.ladder)
        match = match_on(board_to_report(tournament, player, values.get("round")), player)
        report = as_report(match, match.side_of(player), values)
        return report_board(report, by=key, despite_scores=True).report
