"""The bracket as a pure function, at every field size up to 33."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from tournaments.brackets.layouts import (
    Part,
    double_elimination,
    rounds_for,
    single_elimination,
)
from tournaments.brackets.playing import NOBODY, Bracket, Played

SIZES = range(2, 34)
LAYOUTS = {
    "single": lambda size: single_elimination(rounds_for(size), False),
    "third place": lambda size: single_elimination(rounds_for(size), True),
    "double": lambda size: double_elimination(rounds_for(size)),
}


def drawn(shape, size):
    """Each player's id is their seed."""
    return Bracket(LAYOUTS[shape](size), {seed: seed for seed in range(1, size + 1)})


def ready(bracket):
    return [match for match in bracket if match.is_ready]


def after(bracket, match, winner):
    result = Played(len(bracket.results) + 1, match.plan.number, frozenset(match.players), winner)
    return replace(bracket, results=[*bracket.results, result])


def played_through(bracket, choose):
    while matches := ready(bracket):
        bracket = after(bracket, matches[0], choose(matches[0].players))
    return bracket


@pytest.mark.parametrize("shape", LAYOUTS)
def test_everyone_but_the_champion_uses_up_their_lives(shape):
    for size in SIZES:
        bracket = played_through(drawn(shape, size), random.Random(size).choice)
        matches = [m for m in bracket.games.values() if m.plan.part != Part.THIRD_PLACE]
        losses, lives = Counter(match.loser for match in matches), 2 if shape == "double" else 1
        assert bracket.is_finished
        assert losses.pop(bracket.champion, 0) < lives
        assert list(losses.values()) == [lives] * (size - 1)
        assert len(bracket.games) - len(matches) == (shape == "third place" and size > 3)
        places = sorted(bracket.places.values())
        assert places == [places.index(place) + 1 for place in places]
        assert (len(places), places[:2], bracket.places[bracket.champion]) == (size, [1, 2], 1)


@pytest.mark.parametrize("shape", LAYOUTS)
@pytest.mark.parametrize("attempt", range(3))
def test_withdrawals_and_no_shows_never_stall_it_or_change_what_was_decided(shape, attempt):
    for size in SIZES:
        rng, bracket = random.Random(100 * attempt + size), drawn(shape, size)
        absent = set()
        while matches := ready(bracket):
            seated = [pk for m in bracket if not m.is_decided for pk in m.players if pk]
            assert len(seated) == len(set(seated))
            assert absent.isdisjoint(seated)
            assert {*bracket.withdrawn}.isdisjoint(pk for m in matches for pk in m.players)
            before, match, luck = bracket, rng.choice(matches), rng.random()
            if luck < 0.15:
                leaver = rng.choice([pk for pk in bracket.seeds if pk not in bracket.withdrawn])
                bracket = replace(bracket, withdrawn=[*bracket.withdrawn, leaver])
            elif luck < 0.25:
                bracket = after(bracket, match, NOBODY)
                absent.update(match.players)
            else:
                bracket = after(bracket, match, rng.choice(match.players))
            assert all(
                old == new for old, new in zip(before, bracket, strict=True) if old.is_decided
            )
        assert bracket.is_finished
        assert len(bracket.games) == len(bracket.results)
        assert bracket.places.keys() == bracket.seeds.keys()
        firsts = [pk for pk, place in bracket.places.items() if place == 1]
        assert firsts == [bracket.champion] * bool(bracket.champion)


def by_the_book(size, lives, winner_of):
    """Every pair that meets, worked out from lists alone. None is a bye."""
    met = []

    def play(field):
        winners, losers = [], []
        for one, other in zip(field[::2], field[1::2], strict=True):
            winner = winner_of({one, other}) if one and other else one or other
            met.extend([{one, other}] if one and other else [])
            winners.append(winner)
            losers.append(winner and (other if winner == one else one))
        return winners, losers

    field = [1, 2]
    while len(field) < size:
        field = [each for seed in field for each in (seed, 2 * len(field) + 1 - seed)]
    upper, lower = play([seed if seed <= size else None for seed in field])
    # Which match of the upper round each lower survivor is sent the loser of.
    drops = (plan for plan in double_elimination(rounds_for(size)) if plan.part == Part.LOWER)
    orders = [[feed.position for feed, _other in plan.matches] for plan in drops][1::2]
    for order in orders:
        upper, dropped = play(upper)
        assert sorted(order) == list(range(len(dropped)))
        if lives == 2:
            pairs = zip([dropped[i] for i in order], play(lower)[0], strict=True)
            lower, _out = play([player for pair in pairs for player in pair])
    if lives == 1:
        return upper[0], met
    (champion,), (second,) = play(upper + lower)
    if second and second == upper[0]:
        (champion,), _out = play([second, champion])
    return champion, met


@pytest.mark.parametrize(("shape", "lives"), [("single", 1), ("double", 2)])
def test_the_same_pairs_meet_as_in_a_bracket_kept_by_hand(shape, lives):
    def winner_of(pair):
        """The same whenever these two meet. At times neither comes."""
        return random.Random(f"{size} {sorted(pair)}").choice([*sorted(pair) * 4, NOBODY])

    for size in SIZES:
        champion, met = by_the_book(size, lives, winner_of)
        bracket = played_through(drawn(shape, size), winner_of)
        assert bracket.champion == (champion or None)
        played = [match.players for match in bracket.games.values()]
        assert sorted(map(sorted, played)) == sorted(map(sorted, met))


def test_the_top_seeds_have_the_byes_and_meet_last():
    for size in SIZES:
        bracket = played_through(drawn("single", size), min)
        byes = [match.winner for match in bracket.rounds[1] if match.number is None]
        assert sorted(byes) == list(range(1, 2 ** rounds_for(size) - size + 1))
        assert bracket.final.players == (1, 2)


@pytest.mark.parametrize(
    ("shape", "places"),
    [
        ("single", [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9]),
        ("third place", [1, 2, 3, 4, 5, 5, 5, 5, 9, 9, 9]),
        ("double", [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9]),
    ],
)
def test_those_who_go_out_together_share_a_place(shape, places):
    found = played_through(drawn(shape, 11), min).places
    assert [found[seed] for seed in range(1, 12)] == places


def test_whoever_is_out_has_their_final_place_at_once():
    bracket = drawn("single", 8)
    assert after(bracket, ready(bracket)[0], 8).places == dict.fromkeys(range(2, 9), 1) | {1: 5}


@pytest.mark.parametrize(("winner", "is_played_again"), [(1, False), (2, True)])
def test_the_grand_final_is_played_again_only_if_the_unbeaten_player_loses(winner, is_played_again):
    bracket = drawn("double", 2)
    bracket = after(bracket, ready(bracket)[0], 1)
    assert not bracket.final.has_board
    bracket = after(bracket, ready(bracket)[0], winner)
    assert bracket.final.has_board == is_played_again
    assert bracket.champion == (None if is_played_again else 1)


@pytest.mark.parametrize(("size", "safe_rounds"), [(8, 2), (16, 3), (32, 4), (64, 5)])
def test_the_lower_bracket_has_no_early_rematches(size, safe_rounds):
    for attempt in range(3):
        met = set()
        for match in played_through(drawn("double", size), random.Random(attempt).choice):
            if match.plan.part == Part.LOWER and match.plan.depth <= safe_rounds:
                assert frozenset(match.players) not in met
            met.add(frozenset(match.players))


def test_rounds_of_nothing_but_byes_are_not_counted_in_the_names():
    assert list(drawn("double", 5).round_names.values()) == [
        *("Upper round 1", "Upper semi-final", "Lower round 1", "Lower round 2"),
        *("Upper final", "Lower final", "Grand final", "Second grand final"),
    ]
