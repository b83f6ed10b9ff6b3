from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import IntegrityError, connection
from django.utils import timezone
from hypothesis import given, strategies as st

from core.refusals import Conflict, Refusal
from desk.games import submit_game
from desk.tasks import sweep_matches as sweep
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.formulas.base import Start
from ladder.models import StartingRating
from ladder.presets import PRESETS
from matchmaking.matches import release
from matchmaking.models import Match, QueueEntry
from matchmaking.queue import join_queue, leave_queue, poll_queue
from matchmaking.windows import Seeker, pair_off, suits_both, window_after
from players.enrolment import create_player
from tests.builders import duel, find_or_create_name, make_ladder, play, player

pytestmark = pytest.mark.django_db


def seeded(preset="word", deviation=None, **ratings):
    ladder = make_ladder(preset)
    rate(ladder, deviation, **ratings)
    return ladder


def rate(ladder, deviation=None, **ratings):
    starts = [
        StartingRating(player=find_or_create_name(name).player, rating=rating, deviation=deviation)
        for name, rating in ratings.items()
    ]
    set_starting_ratings(ladder, starts, by=None)


def join(ladder, *names):
    """The last one's opponent."""
    *_others, pairing = [join_queue(ladder, player(name)).pairing for name in names]
    return pairing and pairing.opponent_of(player(names[-1])).name


def pairings():
    return {(m.player1.name, m.player2.name) for m in Match.objects.filter(state="agreed")}


@pytest.mark.parametrize(
    ("preset", "deviation", "gap", "seconds"),
    [
        ("word", None, 200, 0),
        ("word", None, 201, 31),
        ("word", None, 350, 98),
        ("word", None, 800, 300),
        ("word", None, 801, None),
        # Newcomers 160 apart have a chance of 40.8%, and regulars one of 28.8%.
        ("backgammon", 500, 160, 0),
        ("backgammon", 45, 60, 0),
        ("backgammon", 45, 160, 106),
        ("backgammon", 500, 600, 300),
        ("backgammon", 500, 601, None),
    ],
)
def test_two_players_meet_when_the_window_allows(wait, preset, deviation, gap, seconds):
    ladder = seeded(preset, deviation, Ann=1500, Bo=1500 + gap)
    join(ladder, "Ann", "Bo")
    left = 600 if seconds is None else seconds - 1
    while left > 0:
        wait(seconds=min(left, 60))
        left -= 60
        assert join(ladder, "Ann", "Bo") is None
    wait(seconds=1 if seconds else 0)
    sweep()
    assert pairings() == (set() if seconds is None else {("Ann", "Bo")})


def test_a_long_wait_does_not_widen_the_newcomers_window(wait):
    ladder = seeded(Ann=1500, Bo=1850)
    join(ladder, "Ann")
    wait(seconds=110)
    assert join(ladder, "Ann", "Bo") is None
    wait(seconds=98)
    assert join(ladder, "Bo") == "Ann"


def test_whoever_has_waited_longest_chooses_first(wait):
    ladder = seeded(Ann=1500, Bo=1710, Cy=1690)
    join(ladder, "Ann")
    wait(seconds=1)
    assert join(ladder, "Bo", "Cy") == "Ann"


def test_a_pairing_goes_by_corrected_ratings(wait):
    ladder = seeded(Ann=1500, Bo=1500)
    join(ladder, "Ann")
    rate(ladder, Ann=2500)
    assert join(ladder, "Bo") is None


def test_a_silent_entry_is_passed_over_and_starts_again(wait):
    ladder = seeded(Ann=1500, Bo=1500)
    join(ladder, "Ann")
    wait(minutes=2)
    assert poll_queue(ladder, player("Ann")).entry is None
    assert join(ladder, "Bo") is None
    assert join_queue(ladder, player("Ann")).entry.joined_at == timezone.now()
    assert pairings() == {("Bo", "Ann")}


def test_the_sweep_drops_silent_entries_and_unplayed_pairings(wait):
    ladder = seeded(Ann=1500, Bo=1500, Cy=1500)
    join(ladder, "Ann", "Bo", "Cy")
    wait(hours=23)
    sweep()
    assert QueueEntry.objects.count() == 2
    wait(hours=1)
    sweep()
    assert not QueueEntry.objects.exists()
    assert Match.objects.get().state == "expired"


def test_nobody_is_paired_on_two_ladders(wait):
    ladder, other = seeded(Ann=1500, Bo=1500, Cy=1500), make_ladder("duel")
    join(other, "Ann")
    assert join(ladder, "Ann", "Bo") == "Ann"
    assert join(other, "Cy") is None
    with pytest.raises(Conflict, match="Ann is paired on Word"):
        join(other, "Ann")
    with pytest.raises(IntegrityError):
        other.queue.update(player=player("Ann"), pairing=Match.objects.get())


def test_leaving_calls_off_no_game(wait):
    ladder = seeded(Ann=1500, Bo=1500, Cy=1500)
    join(ladder, "Ann", "Bo")
    leave_queue(ladder, player("Ann"))
    assert join(ladder, "Cy", "Ann") == "Bo"
    release(player("Ann"))
    assert join(ladder, "Bo") == "Cy"


def test_a_trusted_result_counts_at_once_and_once_only(wait):
    ladder = seeded(Ann=1500, Bo=1500, Cy=1500)
    join(ladder, "Ann", "Bo")
    match = Match.objects.get()
    with pytest.raises(Refusal, match="between Ann and Bo"):
        submit_game(ladder, duel("Ann", "Cy", at=timezone.now()), by=None, match=match)
    with pytest.raises(Refusal, match="before it was arranged"):
        submit_game(ladder, duel("Ann", "Bo"), by=None, match=match)
    assert (
        submit_game(ladder, duel("Bo", "Ann", at=timezone.now()), by=None, match=match).headline
        == "Bo beat Ann"
    )
    with pytest.raises(Conflict):
        submit_game(ladder, duel("Bo", "Ann", at=timezone.now()), by=None, match=match)
    assert join(ladder, "Ann") is None


def test_a_game_recorded_like_any_other_ends_the_pairing(wait):
    ladder = seeded(deviation=45, Ann=1500, Bo=1500)
    play(ladder, "Ann", "Bo", at=timezone.now())
    wait(seconds=1)
    assert join(ladder, "Ann", "Bo", "Ann") == "Bo"
    wait(seconds=1)
    game = play(ladder, "Bo", "Ann", at=timezone.now())
    assert join(ladder, "Ann") is None
    assert Match.objects.get().game == game


def test_ai_players_and_other_kinds_of_ladder_have_no_queue():
    with pytest.raises(Refusal, match="AI players"):
        join_queue(make_ladder(), create_player("Robot", is_ai=True))
    with pytest.raises(Refusal, match="has no queue"):
        join_queue(make_ladder("mafia"), create_player("Ann"))


@pytest.mark.django_db(transaction=True)
def test_fifty_simultaneous_joins_give_only_valid_pairings():
    ratings = {f"P{n}": 1000 + n % 5 * 300 + n for n in range(50)}
    ladder = seeded(**ratings)
    start = Barrier(50)

    def join_at_once(who):
        try:
            start.wait()
            join_queue(ladder, who)
        finally:
            connection.close()

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(join_at_once, [player(name) for name in ratings]))
    assert sorted(name for pair in pairings() for name in pair) == sorted(ratings)
    assert Match.objects.count() == 25
    assert all(abs(ratings[one] - ratings[other]) <= 200 for one, other in pairings())


@given(
    st.sampled_from(["word", "backgammon"]),
    st.lists(st.tuples(st.integers(20, 50), st.integers(45, 350), st.integers(0, 400))),
)
def test_pairing_off_is_what_the_rule_says_word_for_word(preset, arrivals):
    formula = PRESETS[preset].formula(PRESETS[preset].settings)
    seekers = [
        Seeker(pk, Start(50 * step, deviation), window_after(formula.settings, waited))
        for pk, (step, deviation, waited) in enumerate(sorted(arrivals, key=lambda a: -a[2]))
    ]
    free, expected = list(seekers), []
    for chooser in seekers:
        suitors = [s for s in free if s is not chooser and suits_both(formula, chooser, s)]
        if chooser in free and suitors:
            nearest = min(suitors, key=lambda s: abs(s.strength.rating - chooser.strength.rating))
            free = [s for s in free if s not in (chooser, nearest)]
            expected.append((chooser.player_id, nearest.player_id))
    assert list(pair_off(formula, seekers)) == expected
