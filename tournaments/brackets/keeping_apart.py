"""Seeding a knockout from groups, so that players of one group meet as late as they can."""

from collections.abc import Mapping, Sequence

from tournaments.brackets.layouts import rounds_for, seed_order
from tournaments.formats.base import cheapest_pairs

PASSES = 3


def seeds_apart(tiers: Sequence[Sequence[int]], groups: Mapping[int, int]) -> dict[int, int]:
    """Players' ids by seed. `tiers` are the winners, the runners-up and so on, each best first.

    A tier keeps its own run of seeds, so byes go to winners. Within it, seeds are matched to
    players at the least cost, given where the other tiers stand.
    """
    size = sum(map(len, tiers))
    rounds = rounds_for(size)
    lines = {seed: line for line, seed in enumerate(seed_order(rounds))}
    seeds: dict[int, int] = {}  # By player.

    def cost(player: int, seed: int, due: int, mates: Sequence[int]) -> int:
        meetings = ((lines[seed] ^ lines[seeds[mate]]).bit_length() for mate in mates)
        earliness: int = sum(size ** (rounds - round) for round in meetings)
        return earliness * size**3 + (seed - due) ** 2

    for _pass in range(PASSES):
        first = 1
        for tier in tiers:
            count, costs = len(tier), []
            for i, player in enumerate(tier):
                mates = [pk for pk in seeds if pk != player and groups[pk] == groups[player]]
                costs += [
                    (i, count + j, cost(player, first + j, first + i, mates)) for j in range(count)
                ]
            seeds |= {tier[i]: first + j - count for i, j in cheapest_pairs(2 * count, costs)}
            first += count
    return {seed: player for player, seed in sorted(seeds.items(), key=lambda pair: pair[1])}
