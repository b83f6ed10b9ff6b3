"""How the sides of a match are expected to do, by today's ratings. Nobody has the first move."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from ladder.formulas.base import Start
from ladder.models import Ladder
from ladder.ratings.leaderboards import strengths
from matchmaking.models import Match
from players.models import Player


@dataclass
class SideOdds:
    side: int
    players: list[Player]
    rating: float
    chances: list[float]  # Of finishing above each other side.

    @property
    def win_chance(self) -> float | None:
        return self.chances[0] if len(self.chances) == 1 else None

    @property
    def expected_place(self) -> float:
        return round(1 + len(self.chances) - sum(self.chances), 2)


def joint_strength(members: list[Start]) -> Start:
    deviation = math.hypot(*(member.deviation for member in members)) / len(members)
    return Start(fmean([member.rating for member in members]), deviation)


def odds_of(matches: Iterable[Match]) -> dict[Match, list[SideOdds]]:
    """Ratings are read once for each ladder."""
    matches = list(matches)
    seated: dict[Ladder, set[int]] = defaultdict(set)
    for match in matches:
        seated[match.ladder] |= match.player_ids
    current = {ladder: strengths(ladder, ids) for ladder, ids in seated.items()}
    return {match: list(_odds(match, current[match.ladder])) for match in matches}


def _odds(match: Match, current: dict[int, Start]) -> Iterator[SideOdds]:
    sides = [joint_strength([current[player.pk] for player in team]) for team in match.teams]
    for index, (team, own) in enumerate(zip(match.teams, sides, strict=True)):
        others = sides[:index] + sides[index + 1 :]
        chances = [match.ladder.formula.win_chance(own, other) or 0 for other in others]
        yield SideOdds(index + 1, team, own.rating, chances)
