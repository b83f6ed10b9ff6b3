"""Seating tables of several so that as few players as possible meet again.

Rounds are planned together, because the best next round can leave no good one after it. The plan
starts from a transversal design, which has no repeat wherever the sizes allow one, and a tabu
search swaps players until none is left or its steps are used up.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints

MOST_STEPS = 2500
EFFORT = 600_000  # Steps times seats in a round, which keeps a large field quick.
SWAPPERS = 24  # How many badly seated players one step tries to move.
SMALL_TABLE = 0.3  # A further turn at a smaller table, as against a repeated meeting.
POLYNOMIALS = {4: 0b111, 8: 0b1011, 16: 0b10011}  # Of the finite fields of these sizes.


def table_sizes(players: int, size: int) -> list[int]:
    """Everyone plays if no table is then more than one short. Otherwise some rest."""
    count = -(-players // size)
    smallest, spare = divmod(players, count)
    if count > 1 and smallest < max(size - 1, 2):
        return [size] * (players // size)
    return [smallest + (table < spare) for table in range(count)]


def plan_tables(
    players: Sequence[int],
    size: int,
    rounds: int,
    earlier: Sequence[Sequence[Sequence[int]]] = (),
    seed: int = 0,
) -> list[list[list[int]]]:
    """The tables of the next rounds, given those of the `earlier` ones. The rest sit out."""
    rng, sizes = np.random.default_rng(seed), table_sizes(len(players), size)
    index, empty = {player: i for i, player in enumerate(players)}, len(players)
    # An empty chair is one more player, so that turns at a smaller table count as meetings.
    met, turns = np.zeros((empty + 1, empty + 1)), np.zeros(empty)
    for tables in earlier:
        for table in tables:
            known = [index[player] for player in table if player in index]
            turns[known] += 1
            _note(met, np.array(known + [empty] * (len(table) < sizes[0]), np.int64))

    seats = np.full((rounds, len(sizes), sizes[0]), empty)
    for number, round in enumerate(seats, len(earlier)):
        playing = np.sort(np.lexsort((rng.random(empty), turns))[: sum(sizes)])
        turns[playing] += 1
        for position, player in enumerate(playing.tolist()):
            chair, start = divmod(position, len(sizes))
            round[_table_of(start, chair, number, len(sizes)), chair] = player
        for table in round:
            _note(met, table)
    if len(sizes) > 1:
        seats = _improved(seats, met, rng)
    return [
        sorted(
            ([players[i] for i in rng.permutation(table) if i != empty] for table in round),
            key=lambda table: -len(table),
        )
        for round in seats
    ]


def _note(met: Floats, table: Ints, times: int = 1) -> None:
    met[np.ix_(table, table)] += times
    met[table, table] = 0


def _table_of(start: int, chair: int, round: int, tables: int) -> int:
    """start + chair × round. In a field, two players then share a table at most once."""
    if tables not in POLYNOMIALS:
        return (start + chair * round) % tables
    chair, round = chair % tables, round % tables
    while round:
        start ^= chair * (round & 1)
        chair, round = chair << 1, round >> 1
        chair ^= POLYNOMIALS[tables] * (chair >= tables)
    return start


def _improved(seats: Ints, met: Floats, rng: np.random.Generator) -> Ints:
    """A pair's nth meeting costs n − 1, so repeats that must be are spread evenly."""
    empty = len(met) - 1
    weight, allowed = np.ones_like(met), np.ones_like(met)
    weight[empty] = weight[:, empty] = SMALL_TABLE
    np.fill_diagonal(weight, 0)
    allowed[:, empty], allowed[empty] = np.ceil(met[:empty, empty].mean()), np.inf
    barred_until = np.zeros((len(seats), *met.shape), np.int16)
    best, cost, least = seats.copy(), 0.0, 0.0
    for step in range(min(MOST_STEPS, EFFORT // seats[0].size)):
        pairs = seats[..., :, None] * len(met) + seats[..., None, :]
        meetings = met.take(pairs)
        faulty = np.argwhere((meetings > allowed.take(pairs)).any(axis=-1))
        if not len(faulty):
            return seats
        rounds, tables, chairs = rng.permutation(faulty)[:SWAPPERS].T
        # By swapper, and then by the table and the chair of whoever would swap with them.
        one, others = seats[rounds, tables, chairs][:, None, None], seats[rounds]
        mates = seats[rounds, tables][:, None, None, :] + others[..., None] * len(met)
        now = ((meetings - 1) * weight.take(pairs)).sum(axis=-1)
        between = met[one, others] * weight[one, others]
        change = (
            between.sum(axis=-1, keepdims=True)
            + (met.take(mates) * weight.take(mates)).sum(axis=-1)
            - 2 * between
            - now[rounds]
            - now[rounds, tables, chairs][:, None, None]
        )
        is_barred = barred_until[rounds[:, None, None], one, others] > step
        change[is_barred & (cost + change > least - 1e-6) | (others == empty)] = np.inf
        change[np.arange(len(rounds)), tables] = np.inf
        noisy = change + rng.random(change.shape) * 0.01
        swapper, table, chair = np.unravel_index(noisy.argmin(), change.shape)
        if np.isinf(change[swapper, table, chair]):
            continue
        round = rounds[swapper]
        here, there, own = seats[round, tables[swapper]], seats[round, table], chairs[swapper]
        a, b = here[own], there[chair]
        barred_until[round, [a, b], [b, a]] = step + rng.integers(4, 40)
        for each in (here, there):
            _note(met, each, -1)
        here[own], there[chair] = b, a
        for each in (here, there):
            _note(met, each)
        if (cost := cost + change[swapper, table, chair]) < least - 1e-6:
            best, least = seats.copy(), cost
    return best
