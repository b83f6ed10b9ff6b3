"""Reporting a result, and answering a report, on a player's behalf."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone
from django.utils.translation import gettext as _, ngettext
from rest_framework import serializers

from core.refusals import Conflict, Refusal
from desk.games import LikelyDuplicate
from desk.reports import change_report, confirm, send_played_game
from ladder.kinds.drafts import MOST_SEATS
from ladder.kinds.fields import PICK
from ladder.kinds.placings import PLACE
from ladder.kinds.two_sides import BRILLIANCY, SCORE, TwoSides
from ladder.models import ApiKey
from laureate.api.callers import require_ladder
from laureate.api.endpoints import Endpoint, writes
from laureate.api.errors import Missing
from laureate.api.fields import (
    OPTIONAL,
    Body,
    Moment,
    NameOrId,
    Text,
    Values,
    request_field,
    whole,
    with_fields,
)
from laureate.api.finding import ladder_at, name_given, player_in
from laureate.api.resources.end_screens import EndScreenSerializer, end_screen
from laureate.api.resources.game_requests import TWO_PLAYER_FIELDS
from laureate.api.resources.match_replies import (
    MatchSerializer,
    ReportSerializer,
    shown_match,
    shown_report,
)
from laureate.api.resources.matches import OnBehalfSerializer, on_behalf
from matchmaking.matches import check_takes_reports
from matchmaking.models import LONGEST_OBJECTION, Match, Report, ReportedSeat
from matchmaking.reports import dispute, withdraw_report
from players.models import Player


@with_fields((PLACE, SCORE, BRILLIANCY, PICK), request_field)
class ReportedSideSerializer(Body):
    pass


@with_fields((PLACE, SCORE, PICK), request_field)
class TableSeatSerializer(Body):
    player = NameOrId()
    side = whole(MOST_SEATS, 1, help_text="Seats with the same side are a team.", **OPTIONAL)


@with_fields(TWO_PLAYER_FIELDS, request_field)
class ReportFields(OnBehalfSerializer):
    outcome = serializers.ChoiceField(
        list(TwoSides.outcomes), help_text="Left out, it follows from the scores.", **OPTIONAL
    )
    sides = ReportedSideSerializer(many=True, required=False, help_text="In order of side.")
    played_at = Moment(help_text="The default is now.", **OPTIONAL)


def another_field() -> serializers.BooleanField:
    advice = "This is not the game that it looks like. Without it, a 409 names that one."
    return serializers.BooleanField(default=False, help_text=advice)


class NewMatchReportSerializer(ReportFields):
    seats = serializers.ListSerializer[Values](
        child=TableSeatSerializer(),
        required=False,
        help_text="In place of `sides`, for a table that the queue did not seat.",
        min_length=2,
        max_length=MOST_SEATS,
    )
    is_another = another_field()


class PlayedGameSerializer(NewMatchReportSerializer):
    opponent = NameOrId(required=False, help_text="Side 2, on a two-player ladder.")
    rated = serializers.BooleanField(default=True)
    local = serializers.BooleanField(default=False, help_text="On one device, and so unrated.")


class ConfirmationSerializer(OnBehalfSerializer):
    is_another = another_field()


class DisputeSerializer(OnBehalfSerializer):
    objection = Text(max_length=LONGEST_OBJECTION)


def as_report(match: Match, side: int, values: Values) -> Report:
    kind, sides = match.ladder.kind, values.get("sides", [])
    if sides and len(sides) != len(match.teams):
        raise Refusal(
            ngettext("This game has %d side.", "This game has %d sides.", len(match.teams))
            % len(match.teams),
            "sides",
        )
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


def _lineup(match: Match, seats: list[Values], key: ApiKey) -> Iterator[ReportedSeat]:
    sides: dict[int, int] = {}
    for position, seat in enumerate(seats):
        details = {name: value for name, value in seat.items() if value is not None}
        name = name_given(details.pop("player"), f"seats[{position}].player", key, match.ladder)
        side = sides.setdefault(details.pop("side", -position), len(sides) + 1)
        yield ReportedSeat(player=name.player, position=position, side=side, details=details)


def _told(match: Match, player: Player, values: Values, key: ApiKey) -> Report:
    match = match.told_by(player)
    if match.has_reported_lineup:
        if "seats" not in values or "sides" in values:
            raise Refusal(_("List who played, with their places or scores, as seats."), "seats")
        match.lineup = list(_lineup(match, values["seats"], key))
    elif "seats" in values:
        raise Refusal(_("Who plays is settled. Give each side’s figures as sides."), "seats")
    return as_report(match, match.side_of(player), values)


@contextmanager
def _asking_if_another() -> Iterator[None]:
    try:
        yield
    except LikelyDuplicate as question:
        known = [f"games/{game.pk}/" for game in question.games]
        known += [f"matches/{match.pk}/" for match in question.matches]
        message = _("This may be %s. If it is another game, set “is_another” to true.")
        raise Conflict(message % ", ".join(known), "is_another") from None


def _answered(key: ApiKey, values: Values, pk: int) -> tuple[Match, Player]:
    report = Report.objects.filter(pk=pk).first()
    if report is None:
        raise Missing(_("There is no report %d. It may have been changed or withdrawn.") % pk)
    return on_behalf(key, values, report.match_id)


class MatchReports(Endpoint):
    @writes("report_match", ReportSerializer, NewMatchReportSerializer, status=201)
    def post(self, key: ApiKey, values: Values, id: int) -> Report:
        """Report a match's result in a player's name, or change their report.

        It counts once a player of another side confirms it.
        """
        match, player = on_behalf(key, values, id)
        if match.is_on_board:
            raise Refusal(_("Report a board to its tournament."))
        report, is_another = _told(match, player, values, key), values["is_another"]
        with _asking_if_another():
            change_report(report, player, is_another=is_another, despite_scores=True, by=key)
        return shown_report(match)


class PlayedGames(Endpoint):
    @writes("report_played_game", MatchSerializer, PlayedGameSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Report a game that was played without the queue or an invitation.

        Name the `opponent`, or with placings give `seats`. It counts once a player of another side
        confirms it.
        """
        ladder = require_ladder(key, ladder_at(slug))
        check_takes_reports(ladder)
        player = player_in(values, key, ladder)
        match = Match(
            ladder=ladder,
            player1=player,
            origin=Match.Origin.LOCAL if values["local"] else Match.Origin.TABLE,
            is_rated=values["rated"] and not values["local"],
        )
        if match.is_group == ("opponent" in values):
            raise Refusal(_("Name an opponent on a two-player ladder, and only there."), "opponent")
        if not match.is_group:
            match.player2 = player_in(values, key, ladder, "opponent")
        report, is_another = _told(match, player, values, key), values["is_another"]
        with _asking_if_another():
            sent = send_played_game(report, is_another=is_another, despite_scores=True, by=key)
        return shown_match(sent)


class Confirmations(Endpoint):
    @writes("confirm_report", EndScreenSerializer, ConfirmationSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Confirm a report in an opponent's name, which records its game."""
        match, player = _answered(key, values, id)
        apart_from = match.lookalikes_key if values["is_another"] else ""
        return end_screen(confirm(match, player, id, apart_from, by=key))


class Disputes(Endpoint):
    @writes("dispute_report", ReportSerializer, DisputeSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Report:
        """Dispute a report, which then goes to the organisers."""
        match, player = _answered(key, values, id)
        dispute(match, player, id, values["objection"], by=key)
        return shown_report(match)


class Withdrawals(Endpoint):
    @writes("withdraw_report", MatchSerializer, OnBehalfSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Withdraw a report that nobody has answered. A game that was arranged stays open."""
        match, player = _answered(key, values, id)
        withdraw_report(match, player, id, by=key)
        return shown_match(match)
