import random
from importlib import import_module
from statistics import fmean

import pytest
from django.apps import apps
from hypothesis import given, strategies as st

from core.refusals import Refusal
from desk.games import submit_game, submit_games
from ladder.actions.corrections import correct_game, void_game
from ladder.kinds.conquest import hand_over
from ladder.models import RatingTotal, Standing
from ladder.ratings.receipts import receipt_of
from ladder.replay.audit import audit
from tests.builders import assert_fresh, board, conquest_game, day, make_ladder, ratings, seat
from tests.ladder.ratings.arithmetic import changes, formula_of

PUBLISHED = formula_of("galaxy", relative=False)


def race(fate, population=0):
    return {"fate": fate, "population": population}


def field(winners, survivors, eliminated):
    return (
        [race("winner", 6000)] * winners
        + [race("survivor", 900)] * survivors
        + [race("eliminated")] * eliminated
    )


def gains(races, values=None):
    return changes(PUBLISHED, values or [1] * len(races), races)


def win(winner, *losers, **details):
    return conquest_game(
        {winner: ("winner", 100)} | dict.fromkeys(losers, ("eliminated", 0)), **details
    )


def test_the_published_example():
    winners = [race("winner", population) for population in (10_000, 6000, 4000)]
    gained = gains([*winners, *[race("survivor", 2500)] * 4, *[race("eliminated")] * 13])
    assert (gained[0], gained[3]) == pytest.approx((3.220280922, 0.455338311), abs=1e-9)


@given(st.integers(1, 4), st.integers(0, 4), st.lists(st.floats(1, 500), min_size=9, max_size=20))
def test_no_gain_is_negative_and_the_eliminated_gain_nothing(winners, survivors, values):
    gained = gains(field(winners, survivors, len(values) - winners - survivors), values)
    assert (gained >= 0).all()
    assert not gained[winners + survivors :].any()


@given(st.integers(1, 8))
def test_a_smaller_alliance_gains_more_each(winners):
    assert gains(field(winners, 0, 20 - winners))[0] > gains(field(winners + 1, 0, 19 - winners))[0]


@given(st.floats(1.1, 50))
def test_a_stronger_field_is_worth_more(strength):
    assert gains(field(1, 0, 5), [1, *[strength] * 5])[0] > gains(field(1, 0, 5))[0]


def test_an_alliance_of_everyone_gains_nothing():
    assert not gains(field(6, 0, 0)).any()


def test_a_race_with_no_population_left_gains_nothing():
    gained = gains([race("winner", 100), race("winner"), race("survivor"), *field(0, 0, 9)])
    assert gained[0] > 0 == gained[1] == gained[2]


def test_a_very_large_survivor_can_gain_more_than_an_ally():
    gained = gains([*field(5, 0, 0), race("survivor", 29_000), *field(0, 0, 14)])
    assert gained[5] > gained[0] > 0


def test_a_race_gone_before_turn_15_is_left_out():
    assert list(gains([*field(1, 1, 4), race("dropped")], [1] * 6 + [80])) == [
        *gains(field(1, 1, 4)),
        0,
    ]


@pytest.mark.django_db
@pytest.mark.parametrize(("started", "counts"), [(9, False), (10, True), (11, True)])
def test_ratings_are_those_of_sign_up(started, counts):
    ladder, alone = (
        make_ladder("galaxy", relative=False),
        make_ladder("galaxy", "alone", relative=False),
    )
    submit_game(ladder, win("Ann", "Bo", "Cy", at=day(10), started_at=day(0)), by=None)
    for each in (ladder, alone):
        submit_game(each, win("Di", "Ann", "Ed", at=day(20), started_at=day(started)), by=None)
    assert (ratings(ladder)["Di"] > ratings(alone)["Di"]) == counts
    assert_fresh()


@pytest.mark.django_db
@pytest.mark.parametrize(("turn", "credited", "other"), [(14, "New", "Old"), (15, "Old", "New")])
def test_a_handover_moves_the_result_only_before_turn_15(client, turn, credited, other):
    ladder = make_ladder("galaxy")
    draft = conquest_game(dict.fromkeys(["Old", "Bo", "Cy"], ("", None)), started_at=day(0))
    game = submit_game(ladder, draft, by=None)
    assert ratings(ladder) == {}
    assert receipt_of(game).by_key["strength"].values == [3]

    hand_over(draft, 0, seat("New", joined_at=day(5)), turn, day(6))
    for each, fate in zip(draft.seats, ["winner", "eliminated", "eliminated"], strict=True):
        each.fate, each.population = fate, 10 * (fate == "winner")
    draft.played_at = day(60)
    correct_game(game, draft, by=None)
    assert ratings(ladder)[credited] > 1
    assert other not in board(ladder)
    page = client.get(game.get_absolute_url()).text
    assert "/players/old/" in page
    assert "/players/new/" in page


def league(games):
    rng, names = random.Random(1), [f"Race {n}" for n in range(30)]
    return [win(*rng.sample(names, 12), at=day(n)) for n in range(games)]


@pytest.mark.django_db
def test_a_long_league_stays_in_the_hundreds():
    ladder = make_ladder("galaxy")
    submit_games(ladder, league(160), by=None)
    assert 10 < max(ratings(ladder).values()) < 1000


@pytest.mark.django_db
def test_the_published_formula_refuses_the_game_that_diverges():
    ladder = make_ladder("galaxy", relative=False)
    with pytest.raises(Refusal, match="past 10¹²"):  # noqa: PT012
        for game in league(300):
            submit_game(ladder, game, by=None)
    assert 5 < ladder.games.count() < 300
    assert max(ratings(ladder).values()) <= 1e12
    assert_fresh()


def overlapping_games(seed):
    """Entered in no order, with many starts and ends on the same days."""
    rng = random.Random(seed)
    for _ in range(20):
        ended, names = rng.randrange(8), rng.sample(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"], 3)
        yield win(*names, at=day(ended), started_at=day(ended - rng.randrange(3)))


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(3))
def test_each_game_is_measured_against_the_mean_of_everyone_at_its_start(seed):
    ladder = make_ladder("galaxy")
    for draft in overlapping_games(seed):
        submit_game(ladder, draft, by=None)
    void_game(ladder.games.earliest("pk"), by=None)
    assert_fresh()

    ended = []
    for game in ladder.games.counted().oldest_first():
        receipt = receipt_of(game)
        then = {pk: rating for at, pk, rating in ended if at <= game.started_at}
        assert receipt.by_key["ladder_mean"].values == pytest.approx([fmean(then.values() or [1])])
        for own, rating in zip(game.by_side, receipt.after, strict=True):
            ended.append((game.played_at, own.player_id, rating))
    latest = {pk: rating for _at, pk, rating in ended}
    assert sorted(latest.values()) == pytest.approx(sorted(ratings(ladder).values()))


@pytest.mark.django_db
def test_a_game_rewrites_only_its_own_players():
    ladder = make_ladder("galaxy")
    submit_game(ladder, win("Ann", "Bo", "Cy", at=day(1), started_at=day(0)), by=None)
    others = set(Standing.objects.values_list("pk", "stamp"))
    submit_game(ladder, win("Di", "Ed", "Flo", at=day(3), started_at=day(2)), by=None)
    assert others < set(Standing.objects.values_list("pk", "stamp"))


@pytest.mark.django_db
def test_an_upgrade_works_out_the_means_from_the_stored_histories():
    ladder = make_ladder("galaxy")
    submit_games(ladder, list(overlapping_games(0)), by=None)
    RatingTotal.objects.all().delete()
    assert audit(ladder) == ["the mean rating"]
    import_module("ladder.migrations.0011_rating_totals").add_up_histories(apps, None)
    assert_fresh()
