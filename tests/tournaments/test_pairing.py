"""The pairing rules, as properties of whole tournaments with random results."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
import rustworkx
from hypothesis import example, given, settings, strategies as st

from tournaments.formats.base import Entrant
from tournaments.formats.round_robin import cycles_completed, pair_round_robin
from tournaments.formats.swiss import pair_swiss

seeds = st.integers(0, 2**32)


def field_of(size):
    return [Entrant(id) for id in range(size)]


def play_out(draw, entrants, random):
    draw.note_on(entrants)
    for first, second in draw.boards:
        score = random.choice([1, 1, 0.5, 0, 0])
        entrants[first].points += score
        entrants[second].points += 1 - score
    for resting in draw.byes:
        entrants[resting].points += 1


def come_and_go(entrants, random):
    available = [entrant for entrant in entrants if entrant.is_available]
    if random.random() < 0.3 and len(available) > 2:
        random.choice(available).is_available = False
    if random.random() < 0.3:
        entrants.append(Entrant(len(entrants)))


def assert_everyone_placed_once(draw, entrants):
    placed = [*draw.byes, *(id for board in draw.boards for id in board)]
    assert sorted(placed) == [entrant.id for entrant in entrants if entrant.is_available]


def fresh_pairing_exists(available):
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(available) + 1))
    for (i, one), (j, other) in combinations(enumerate(available), 2):
        if not one.met[other.id]:
            graph.add_edge(i, j, None)
    fewest = min(entrant.byes for entrant in available)
    for i, entrant in enumerate(available):
        if len(available) % 2 and entrant.byes == fewest:
            graph.add_edge(i, len(available), None)
    return 2 * len(rustworkx.max_weight_matching(graph, max_cardinality=True)) >= len(available)


def every_pairing(players):
    if not players:
        yield []
    for i in range(1, len(players)):
        for rest in every_pairing(players[1:i] + players[i + 1 :]):
            yield [(players[0], players[i]), *rest]


@given(size=st.integers(2, 200), seed=seeds, changing=st.booleans())
@example(size=2, seed=0, changing=False)
@example(size=3, seed=0, changing=False)
@example(size=199, seed=0, changing=True)
@example(size=200, seed=0, changing=False)
@settings(max_examples=15)
def test_a_swiss_keeps_its_rules_in_every_round(size, seed, changing):
    entrants, random = field_of(size), Random(seed)
    for _round in range(6):
        available = [entrant for entrant in entrants if entrant.is_available]
        draw = pair_swiss(entrants)
        assert_everyone_placed_once(draw, entrants)
        assert len(draw.byes) == len(available) % 2
        for resting in draw.byes:
            assert entrants[resting].byes == min(entrant.byes for entrant in available)
        repeats = [board for board in draw.boards if entrants[board[0]].met[board[1]]]
        assert not (repeats and fresh_pairing_exists(available))
        for first, second in draw.boards:
            assert entrants[first].balance <= entrants[second].balance
        play_out(draw, entrants, random)
        if size >= 16:
            assert max(abs(entrant.balance) for entrant in entrants) <= 2
        if changing:
            come_and_go(entrants, random)


@given(size=st.sampled_from([2, 4, 6, 8, 10]), seed=seeds)
@settings(max_examples=25)
def test_no_swiss_pairing_has_fewer_repeats_or_closer_scores(size, seed):
    def faults(pairs):
        return (
            sum(one.met[other.id] for one, other in pairs),
            sum(
                abs(one.balance + other.balance) >= 4
                and min(abs(one.balance), abs(other.balance)) >= 2
                for one, other in pairs
            ),
            sum((one.points - other.points) ** 2 for one, other in pairs),
        )

    entrants, random = field_of(size), Random(seed)
    for _round in range(size):
        draw = pair_swiss(entrants)
        chosen = [(entrants[first], entrants[second]) for first, second in draw.boards]
        assert faults(chosen) == min(map(faults, every_pairing(entrants)))
        play_out(draw, entrants, random)


@given(size=st.integers(2, 200), seed=seeds)
@settings(max_examples=15)
def test_only_an_odd_score_group_sends_a_player_down(size, seed):
    random = Random(seed)
    entrants = [Entrant(id, points=random.randrange(9) / 2) for id in range(size - size % 2)]
    scores = [(entrants[a].points, entrants[b].points) for a, b in pair_swiss(entrants).boards]
    for line in range(9):
        above = sum(entrant.points > line / 2 for entrant in entrants)
        assert sum(min(pair) <= line / 2 < max(pair) for pair in scores) == above % 2


def test_the_first_swiss_round_sets_the_upper_half_against_the_lower():
    draw = pair_swiss(field_of(9))
    assert draw.boards == [(0, 4), (5, 1), (2, 6), (7, 3)]
    assert draw.byes == {8: 1}


@given(size=st.integers(2, 200))
@example(size=2)
@example(size=3)
@example(size=200)
@settings(max_examples=6)
def test_a_round_robin_meets_everyone_once_in_the_fewest_rounds(size):
    entrants = field_of(size)
    for _round in range(size - 1 + size % 2):
        draw = pair_round_robin(entrants)
        assert_everyone_placed_once(draw, entrants)
        draw.note_on(entrants)
    for entrant in entrants:
        assert entrant.met == Counter(id for id in range(size) if id != entrant.id)
        assert entrant.byes == size % 2
        assert abs(entrant.balance) <= 1
        assert all(abs(sum(entrant.moves[i : i + 3])) < 3 for i in range(size))


@pytest.mark.parametrize("size", [2, 5, 8])
def test_a_second_cycle_reverses_who_moves_first(size):
    entrants, boards = field_of(size), []
    while cycles_completed(entrants) < 2:
        draw = pair_round_robin(entrants)
        draw.note_on(entrants)
        boards += draw.boards
    assert sorted(boards) == [(a, b) for a in range(size) for b in range(size) if a != b]


@given(size=st.integers(4, 30), seed=seeds)
@settings(max_examples=40)
def test_a_round_robin_ends_without_repeats_however_the_field_changes(size, seed):
    entrants, random, rounds = field_of(size), Random(seed), 0
    while not cycles_completed(entrants):
        draw = pair_round_robin(entrants)
        assert_everyone_placed_once(draw, entrants)
        assert draw.boards
        draw.note_on(entrants)
        if (rounds := rounds + 1) < size - 1:
            come_and_go(entrants, random)
    assert max(count for entrant in entrants for count in entrant.met.values()) == 1
    assert rounds <= 2 * len(entrants)
