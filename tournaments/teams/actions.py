"""Entering a fixed team. It leaves by `withdraw`, and comes back by `enter`, as any member."""

from collections.abc import Sequence

from django.utils.translation import gettext as _, ngettext

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.events.journal import changing
from ladder.models import Actor, Change
from players.models import Player
from players.spelling import UNSTORABLE, name_key
from tournaments.actions import (
    add_entries,
    check_takes_signups,
    fit_latecomers,
    latest_tournament,
    log,
    withdraw,
)
from tournaments.events import TournamentEvent, stored_tournament
from tournaments.models import LONGEST_TEAM_NAME, Tournament
from tournaments.teams import Team, teams_of


class TeamEntered(TournamentEvent):
    """A team's name is left out, because it may be made of its players'."""

    action = "tournament.team_entered"
    title = gettext_noop("Entered %(players)s as a team in %(tournament)s")

    def undo(self, by: Actor, reason: str) -> Change:
        tournament = stored_tournament(self.tournament)
        team = teams_of(tournament).get(self.players[0])
        if not team or {member.pk for member in team.members} != set(self.players):
            raise Conflict(_("That team is no longer entered."))
        return withdraw(tournament, team.captain, by=by, reason=reason)


def enter_team(
    tournament: Tournament, members: Sequence[Player], name: str = "", *, by: Actor
) -> Team:
    """The first member is the captain. Members may have been entered alone before."""
    with changing(by) as journal:
        tournament, team = latest_tournament(tournament), Team(members, " ".join(name.split()))
        _check(tournament, team)
        add_team(tournament, team)
        log(journal, TeamEntered, tournament, *members)
        fit_latecomers(journal, tournament, [team.captain.pk])
    return team


def sign_up_team(
    tournament: Tournament, members: Sequence[Player], name: str = "", *, by: Actor
) -> Team:
    """A player's own entry, with partners. Any of them can withdraw the team again."""
    with changing(by):
        check_takes_signups(tournament)
        return enter_team(tournament, members, name, by=by)


def add_team(tournament: Tournament, team: Team) -> None:
    """The storing part of `enter_team`, for writes that log something else."""
    add_entries(tournament, team.members)
    tournament.entries.filter(player__in=team.members).update(captain=team.captain)
    tournament.entries.filter(player=team.captain).update(team_name=team.name)


def _check(tournament: Tournament, team: Team) -> None:
    if not tournament.team_size:
        raise Refusal(_("This tournament has no fixed teams. Give it the size of a team first."))
    if tournament.parent:
        raise Refusal(_("Enter the team in %s, and then give it a place.") % tournament.parent)
    if not len(team.members) == len(set(team.members)) == tournament.team_size:
        message = ngettext(
            "A team here needs %d different player.",
            "A team here needs %d different players.",
            tournament.team_size,
        )
        raise Refusal(message % tournament.team_size, "players")
    if len(team.name) > LONGEST_TEAM_NAME:
        raise Refusal(
            ngettext(
                "A name can have at most %d character.",
                "A name can have at most %d characters.",
                LONGEST_TEAM_NAME,
            )
            % LONGEST_TEAM_NAME,
            "name",
        )
    if UNSTORABLE.search(team.name):
        raise Refusal(_("A name cannot hold control characters."), "name")
    for other in teams_of(tournament).values():
        if taken := next((each for each in team.members if each in other.members), None):
            message = _("%(player)s already plays for %(team)s.")
            raise Conflict(message % {"player": taken, "team": other}, "players")
        if team.name and name_key(team.name) == name_key(other.name):
            raise Conflict(_("Another team is called %s.") % other, "name")
