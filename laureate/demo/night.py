"""The demo's club night, which is under way."""

from desk.board_reports import match_on, record_board
from desk.club_night import next_games
from ladder.models import Ladder
from matchmaking.models import Report
from players.models import Player
from tournaments.actions import enter
from tournaments.night.actions import set_up_night, start_night
from tournaments.night.evenings import regulars


def hold_club_night() -> None:
    """Nine players at two tables, among them those whom a visitor can sign in as."""
    ladder = Ladder.objects.get(slug="table-football")
    night = set_up_night(start_night(ladder, by=None), table_count=2, by=None)
    with_logins = Player.objects.filter(account__isnull=False).order_by("pk")
    others = sorted(regulars(ladder), key=lambda player: player.pk)
    enter(night, list(dict.fromkeys([*with_logins, *others]))[:9], by=None)
    for board in next_games(night, by=None).boards:
        match, scores = (
            match_on(board, board.sides[0][0]),
            {"score1": 10, "score2": 5 + board.number},
        )
        report = Report(match=match, side=0, outcome="side1", details=scores)
        record_board(report, by=None)
    next_games(night, by=None)
