"""A player's own part in a tournament: their next boards, and reporting them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from core.once import submitted_once
from core.words import sides_in_words
from desk.board_reports import match_on, may_replace, players_report, report_board, reported_on
from laureate.web.access import account_of, for_players, tournament_at
from laureate.web.forms import refusals_shown_on
from laureate.web.matchmaking.board_forms import BoardForm
from laureate.web.pages.caching import page_version
from matchmaking.models import Match
from players.models import Player
from tournaments.brackets.playing import Match as BracketMatch
from tournaments.check_in import awaits_draw, check_in_opens, takes_check_ins
from tournaments.leagues.parts import with_parts
from tournaments.models import Board, Tournament
from tournaments.own_boards import boards_of, tournaments_of
from tournaments.rounds import Schedule


@dataclass
class OwnBoard:
    board: Board
    player: Player

    @cached_property
    def match(self) -> Match | None:
        """Its report's, if it has one."""
        return reported_on(self.board)

    @property
    def partners(self) -> list[Player]:
        own = next(side for side in self.board.sides if self.player in side)
        return [each for each in own if each != self.player]

    @property
    def opponents(self) -> str:
        others = (side for side in self.board.sides if self.player not in side)
        return sides_in_words(others, ", ")

    @property
    def moves_first(self) -> bool:
        return self.player in self.board.sides[0]

    @property
    def is_to_answer(self) -> bool:
        report = self.match.report if self.match else None
        return report is not None and self.player in report.confirmers and not report.objection

    @property
    def seating(self) -> str:
        """A form carries this, so that its result is not put down to other players."""
        return " ".join(",".join(str(player.pk) for player in side) for side in self.board.sides)

    @property
    def report_url(self) -> str:
        tournament = self.board.tournament
        url = reverse("report_board", args=[tournament.slug, self.board.round])
        return url if players_report(tournament.ladder.kind) else ""


class Participation:
    """What My page says of one tournament."""

    def __init__(self, tournament: Tournament, player: Player) -> None:
        self.tournament, self.player, self.schedule = tournament, player, Schedule(tournament)
        self.boards = [OwnBoard(board, player) for board in boards_of(self.schedule, player)]
        self.entry = tournament.entries.filter(player=player, is_withdrawn=False).first()

    @cached_property
    def next_boards(self) -> list[OwnBoard]:
        """Up to the first that has yet to be played."""
        unreported = (index for index, own in enumerate(self.boards, 1) if not own.match)
        return self.boards[: next(unreported, None)]

    @property
    def later_boards(self) -> list[OwnBoard]:
        return self.boards[len(self.next_boards) :]

    @property
    def is_current(self) -> bool:
        if self.boards or not self.entry:
            return bool(self.boards)
        rules = self.tournament.rules
        is_on = (rules.is_paired or rules.is_casual) and not self.tournament.is_over
        return is_on and not self.schedule.is_finished

    @property
    def urgency(self) -> tuple[bool, bool, int]:
        """The lowest comes first: a report to answer, then a game, then the latest to begin."""
        is_to_answer = any(own.is_to_answer for own in self.next_boards)
        return not is_to_answer, not self.boards, -self.tournament.starts_on.toordinal()

    @cached_property
    def next_match(self) -> BracketMatch | None:
        table = self.schedule.table
        return table.bracket.next_match(table.entrant_id(self.player.pk)) if table.bracket else None

    @property
    def is_out(self) -> bool:
        """Of a bracket, with no match left to play."""
        return bool(self.schedule.table.bracket) and not self.next_match

    @property
    def coming_opponent(self) -> str:
        """Where a bracket's next opponent will come from, in words."""
        bracket, match = self.schedule.table.bracket, self.next_match
        if not bracket or not match or None not in match.players:
            return ""
        feed = bracket.origin(match.sources[match.players.index(None)])
        winner, loser = _("You play the winner of board %d"), _("You play the loser of board %d")
        return (loser if feed.is_loser else winner) % bracket.match_at(feed).number

    @property
    def check_in_day(self) -> date | None:
        return check_in_opens(self.tournament) if awaits_draw(self.tournament) else None

    @property
    def takes_check_ins(self) -> bool:
        return takes_check_ins(self.tournament)

    def shows(self, match: Match) -> bool:
        return any(own.match == match for own in self.next_boards)


def participations_of(player: Player, only: Collection[int] = ()) -> list[Participation]:
    own = (each for each in tournaments_of(player) if not only or each.pk in only)
    parts = (Participation(tournament, player) for tournament in own)
    return sorted((part for part in parts if part.is_current), key=lambda part: part.urgency)


@for_players
def own_boards(request: HttpRequest, player: Player) -> HttpResponse:
    """Polled by My page."""
    if request.GET.get("showing") == (version := page_version()):
        return HttpResponse(status=204)
    context = {"parts": participations_of(player), "version": version}
    return render(request, "tournaments/own_parts.html", context)


@for_players
def play(request: HttpRequest, player: Player, slug: str) -> HttpResponse:
    """Where the screen's QR code leads: to whatever the player has to do next."""
    event = tournament_at(slug)
    parts = participations_of(player, with_parts(event))
    for own in (own for part in parts for own in part.next_boards):
        if own.match and own.is_to_answer:
            return redirect(own.match)
        if own.report_url and not own.match:
            return redirect(own.report_url)
    return redirect("me" if parts else event)


@for_players
@submitted_once
def report(request: HttpRequest, player: Player, slug: str, number: int) -> HttpResponse:
    part = Participation(tournament_at(slug), player)
    own = next((each for each in part.boards if each.board.round == number), None)
    if not own or not own.report_url:
        return _without_board(request, part, number)
    if request.POST and request.POST.get("seating") != own.seating:
        messages.error(request, _("Nothing is saved, because your board has been seated anew."))
        return redirect(own.report_url)

    earlier = own.match
    is_change = earlier is not None and may_replace(earlier, player)
    if earlier and not (is_change or request.POST):
        return redirect(earlier)
    match = earlier if earlier and is_change else match_on(own.board, player)
    side = match.side_of(player)
    form = BoardForm(request.POST or None, match=match, side=side)
    if form.is_valid():
        with refusals_shown_on(form):
            sure = form.cleaned_data["despite_scores"]
            return redirect(
                report_board(form.as_report(), by=account_of(request), despite_scores=sure)
            )
    context = {
        "tournament": part.tournament,
        "own": own,
        "form": form,
        "rival_report": None if is_change else earlier,
    }
    return render(request, "tournaments/report.html", context)


def _without_board(request: HttpRequest, part: Participation, number: int) -> HttpResponse:
    games = part.tournament.games.counted().filter(round=number, seats__player=part.player)
    if game := games.with_seats().first():
        messages.info(request, _("This board has its result already: %s.") % game.headline)
    else:
        messages.info(request, _("You have no board to report in round %d.") % number)
    return redirect("me")
