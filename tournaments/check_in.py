"""Entrants say that they are here, so that the draw can leave out those who are not."""

from collections.abc import Iterable
from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.events.base import Audience
from ladder.events.journal import changing
from ladder.models import Actor
from players.models import Player
from tournaments.actions import latest_tournament, log
from tournaments.events import PlayerWithdrawn, TournamentEvent
from tournaments.models import Tournament
from tournaments.teams import teammates_of


class CheckedIn(TournamentEvent):
    action = "tournament.checked_in"
    title = gettext_noop("Checked %(players)s in for %(tournament)s")
    audience = Audience.ORGANISERS


class CheckedOut(TournamentEvent):
    action = "tournament.checked_out"
    title = gettext_noop("Took back the check-in of %(players)s for %(tournament)s")
    audience = Audience.ORGANISERS


def check_in_opens(tournament: Tournament) -> date:
    """The day before, for a draw that is made in the evening."""
    return tournament.starts_on - timedelta(days=1)


def awaits_draw(tournament: Tournament) -> bool:
    is_ahead = tournament.rules.is_paired and not tournament.is_over
    return is_ahead and not (tournament.boards.exists() or tournament.games.counted().exists())


def takes_check_ins(tournament: Tournament) -> bool:
    return check_in_opens(tournament) <= timezone.localdate() and awaits_draw(tournament)


def _before_the_draw(tournament: Tournament) -> Tournament:
    tournament = latest_tournament(tournament)
    if not takes_check_ins(tournament):
        message = _("Check-in is open from the day before a paired tournament until its draw.")
        raise Conflict(message)
    return tournament


def check_in(
    tournament: Tournament, players: Iterable[Player], *, by: Actor, is_here: bool = True
) -> None:
    with changing(by) as journal:
        tournament, players = _before_the_draw(tournament), list(dict.fromkeys(players))
        entries = tournament.entries.filter(is_withdrawn=False)
        were_here = dict(entries.values_list("player", "is_checked_in"))
        for player in players:
            if player.pk not in were_here:
                raise Conflict(_("%s is not playing in this tournament.") % player, "players")
        if changed := [player for player in players if were_here[player.pk] != is_here]:
            entries.filter(player__in=changed).update(is_checked_in=is_here)
            log(journal, CheckedIn if is_here else CheckedOut, tournament, *changed)


def leave_out_absent(tournament: Tournament, *, by: Actor) -> list[Player]:
    """Withdraws whoever has not checked in. They stay on the list, to be brought back if late."""
    with changing(by) as journal:
        tournament = _before_the_draw(tournament)
        entries = tournament.entries.filter(is_withdrawn=False).select_related("player")
        if not (here := [entry.player for entry in entries if entry.is_checked_in]):
            raise Refusal(_("Nobody has checked in yet."))
        # One member checks in for a fixed team.
        away = entries.exclude(pk__in=teammates_of(tournament, here))
        if absent := [entry.player for entry in away]:
            entries.filter(player__in=absent).update(is_withdrawn=True, withdrawn_at=timezone.now())
            log(journal, PlayerWithdrawn, tournament, *absent)
    return absent
