"""Fixed pairs and teams. A team's captain stands for it wherever a format deals in players."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from core.refusals import Refusal
from players.models import Player

if TYPE_CHECKING:
    from tournaments.models import Entry, Tournament


@dataclass(frozen=True)
class Team:
    members: Sequence[Player]  # The captain first.
    name: str = ""

    @property
    def captain(self) -> Player:
        return self.members[0]

    @property
    def lineup(self) -> str:
        *others, last = map(str, self.members)
        return " & ".join(filter(None, [", ".join(others), last]))

    def __str__(self) -> str:
        return self.name or self.lineup


def teams_of(tournament: "Tournament") -> dict[int, Team]:
    """By captain's id, in order of entry. An entrant without a captain has no team yet."""
    if not tournament.team_size:
        return {}
    entries = list(tournament.entries.exclude(captain=None).select_related("player"))
    members = {e.player_id: [e.player] for e in entries if e.player_id == e.captain_id}
    for entry in entries:
        if entry.captain_id and entry.player_id != entry.captain_id:
            members[entry.captain_id].append(entry.player)
    names = {entry.player_id: entry.team_name for entry in entries}
    return {captain: Team(players, names[captain]) for captain, players in members.items()}


def captains_in(tournament: "Tournament") -> dict[int, int]:
    """By each member's id, their captain's."""
    if not tournament.team_size:
        return {}
    return dict(tournament.entries.exclude(captain=None).values_list("player", "captain"))


def captain_of(side: Iterable[int], captains: Mapping[int, int]) -> int | None:
    """The team that most of these players belong to, so that a stand-in changes nothing."""
    votes = Counter(captains[player] for player in side if player in captains)
    return max(votes, key=votes.__getitem__, default=None)


def captain_for(tournament: "Tournament", player: Player) -> Player:
    """Who stands for this player on boards. Where fixed teams play, they have to be in one."""
    if not tournament.team_size:
        return player
    entry = tournament.entries.select_related("captain").filter(player=player).first()
    if not (entry and entry.captain):
        raise Refusal(_("%s is in no team of this tournament.") % player)
    return entry.captain


def teammates_of(tournament: "Tournament", players: Iterable[Player]) -> "QuerySet[Entry]":
    """The entries of these players, and of everyone in their teams."""
    own = tournament.entries.filter(player__in=players)
    return tournament.entries.filter(Q(pk__in=own) | Q(captain__in=own.values("captain")))
