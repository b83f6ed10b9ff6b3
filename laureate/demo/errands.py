"""Things that wait for the demo's players and organisers, so that each login has work to do."""

from datetime import datetime, timedelta

from desk.member_requests import ask_for_name
from desk.reports import send_played_game
from ladder.models import Ladder
from matchmaking.matches import invite
from matchmaking.models import Match, Report
from matchmaking.reports import dispute
from players.models import Name, Player


def leave_errands(now: datetime) -> None:
    ase, quinn, ragnhild = (
        Player.objects.get(account__username=name) for name in ("ase", "quinn", "organiser")
    )
    word, backgammon = (Ladder.objects.get(slug=slug) for slug in ("word-english", "backgammon"))

    def report(sender: Player, opponent: Player, hours_ago: int) -> Match:
        match = Match(
            ladder=backgammon, player1=sender, player2=opponent, origin=Match.Origin.TABLE
        )
        played_at = now.replace(second=0, microsecond=0) - timedelta(hours=hours_ago)
        return send_played_game(
            Report(
                match=match, side=1, played_at=played_at, outcome="side1", details={"gammon": True}
            )
        )

    invite(word, quinn, ase, rated=True)
    report(ragnhild, ase, hours_ago=3)
    contested = report(quinn, ase, hours_ago=26)
    dispute(contested, ase, contested.report.pk, "Quinn did win, but it was no gammon.")
    assert quinn.account is not None
    ask_for_name(quinn.account, quinn, "Quicksilver", Name.Kind.CHARACTER)
