"""An organiser's say over a report, in place of the opponent's."""

from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Refusal
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, ApiKey
from matchmaking.events import Dismissed, State, advance
from matchmaking.matches import latest_match
from matchmaking.models import Match
from players.models import Player


def is_ruling(match: Match, draft: GameDraft, by: Actor) -> bool:
    """Whether recording this result overrules the reporter, or an opponent who has objected."""
    if not (report := match.open_report):
        return False
    is_conceded = by is not None and any(by == each.account for each in report.confirmers)
    return not report.agrees_with(draft) or (match.state == State.REFERRED and not is_conceded)


def may_rule(by: Actor, match: Match) -> bool:
    """A key counts as its maker."""
    judge = by.created_by if isinstance(by, ApiKey) else by
    return judge is None or Match.objects.filter(pk=match.pk).decidable_by(judge).exists()


def check_may_rule(by: Actor, match: Match) -> None:
    if not may_rule(by, match):
        raise Refusal(_("This is your own game, so another organiser has to decide it."))


def dismiss(match: Match, by: Actor) -> None:
    """Rules that no game is to be recorded."""
    with write_lock():
        match = latest_match(match, State.REPORTED, State.REFERRED)
        check_may_rule(by, match)
        announce_ruling(match)
        advance(match, Dismissed, by)


def announce_ruling(match: Match, *, is_news: bool = True) -> None:
    """The step that follows saves the match."""
    if match.is_group:
        match.seats.update(is_news=is_news)
    else:
        match.is_news_to_player1 = match.is_news_to_player2 = is_news


def note_ruling_seen(match: Match, player: Player) -> None:
    flag = f"is_news_to_player{match.side_of(player)}"
    if any(seat.is_news and seat.player == player for seat in match.lineup):
        with write_lock():
            match.seats.filter(player=player).update(is_news=False)
    elif not match.is_group and getattr(match, flag):
        with write_lock():
            Match.objects.filter(pk=match.pk).update(**{flag: False})
