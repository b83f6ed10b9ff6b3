from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from statistics import fmean
from threading import Barrier

import pytest
from django.db import connection
from hypothesis import given, strategies as st

from desk.erasing import erase_account
from desk.merging import merge_players
from desk.tasks import sweep_matches as sweep
from ladder.actions.keys import create_key
from ladder.formulas.base import Start
from ladder.models import Change, Game
from ladder.presets import PRESETS
from matchmaking.grouping import even_sides, group_off
from matchmaking.matches import release
from matchmaking.models import Match, QueueEntry
from matchmaking.queue import join_queue, join_together
from matchmaking.shapes import Shape
from matchmaking.windows import Seeker, Window
from tests.builders import make_ladder, player
from tests.laureate.api.conftest import Api, fresh_rate_limits  # noqa: F401
from tests.laureate.web.members.visitors import words
from tests.matchmaking.playing import answer, fill_in, ruling_page, send, state
from tests.matchmaking.test_queue import rate

QUEUE = "/ladders/teams/queue/"


@pytest.fixture
def ladder(db):
    ladder = make_ladder("teams")
    rate(ladder, Ann=1600, Bo=1560, Cy=1500, Di=1450, Ed=1500)
    return ladder


@pytest.fixture
def api(client, ladder):
    return Api(client, create_key("Game", [ladder, make_ladder("placings")], by=None)[1])


def join(ladder, *names):
    for name in names:
        join_queue(ladder, player(name))


def teams():
    return sorted(sorted(map(str, team)) for team in Match.objects.get().teams)


def test_four_are_split_evenly_and_any_of_them_reports(ladder, ann, bo, wait):
    join(ladder, "Cy", "Di", "Ann")
    page = bo.post(QUEUE, follow=True)
    assert teams() == [["Ann", "Di"], ["Bo", "Cy"]]
    assert "51% to win" in words(page)
    assert Change.objects.get(action="match.paired").players.count() == 4

    stale = ann.get(QUEUE, follow=True)
    side = Match.objects.get().side_of(player("Bo"))
    assert "Reported by Bo" in fill_in(page, outcome=f"side{side}")
    assert "Bo has answered first" in fill_in(stale, outcome="draw")
    wait(days=3)
    sweep()
    assert state() == "reported"
    answer(ann, "confirm")
    assert Game.objects.get().outcome == f"side{side}"


def test_an_organiser_rules_on_a_disputed_pairing(ladder, ann, bo, organiser):
    join(ladder, "Cy", "Di", "Ann", "Bo")
    fill_in(bo.get(QUEUE, follow=True), outcome="draw")
    answer(ann, "dispute")
    fill_in(ruling_page(organiser), outcome="side1")
    assert Game.objects.get().outcome == "side1"
    assert Change.objects.get(action="match.ruled").players.count() == 4


def test_a_friend_has_to_agree_and_is_then_kept_in_the_team(ladder, ann, bo):
    assert "Waiting for your friend" in send(ann, QUEUE, friend="Bo")
    join(ladder, "Cy", "Di", "Ed")
    assert not Match.objects.exists()
    assert "Ann asks you to join" in words(bo.get("/me/"))
    assert "Time to play" in send(bo, QUEUE, agree="ann")
    assert ["Ann", "Bo"] in teams()


@pytest.mark.parametrize("steps", [[{"turn_down": "ann"}], [{"agree": "ann"}, {"leave": ""}]])
def test_whoever_is_left_by_a_friend_is_told_and_may_go_on_alone(ladder, ann, bo, steps):
    send(ann, QUEUE, friend="Bo")
    for step in steps:
        assert "asks you" not in send(bo, QUEUE, **step)
    join(ladder, "Cy", "Di", "Ed")
    assert "Bo has said no, or has left the queue" in words(ann.get(QUEUE))
    assert "Time to play" in send(ann, QUEUE)


@pytest.mark.parametrize("button", ["agree", "turn_down"])
def test_answering_a_friend_who_was_erased_says_so(ladder, ann, bo, button):
    send(ann, QUEUE, friend="Bo")
    erase_account(player("Ann").account)
    assert "That player no longer exists." in send(bo, QUEUE, **{button: "ann"})


def test_nobody_is_seated_with_a_friend_who_has_vanished(ladder, ann, bo, wait):
    send(ann, QUEUE, friend="Bo")
    send(bo, QUEUE, agree="ann")
    for _minute in range(2):
        wait(minutes=1)
        page = ann.get(QUEUE)
    join(ladder, "Cy", "Di", "Ed")
    assert "Bo is not in the queue with you" in words(page)
    assert not Match.objects.exists()


def test_a_friend_who_cannot_agree_is_refused_and_stays_typed(ann):
    page = ann.post(QUEUE, {"friend": "Cy"})
    assert "Cy has no account here" in words(page)
    assert 'value="Cy"' in page.text


@pytest.mark.parametrize("go", [release, lambda who: merge_players(who, player("Ed"), by=None)])
def test_no_entry_waits_for_a_player_who_is_gone(ann, bo, go):
    send(ann, QUEUE, friend="Bo")
    go(player("Bo"))
    assert not QueueEntry.objects.exists()


def test_calling_off_frees_everybody_and_says_who_did(ladder, ann, bo):
    join(ladder, "Cy", "Di", "Ann", "Bo")
    assert "You called this game off" in answer(bo, "call_off")
    assert "Bo called this game off" in words(ann.get(Match.objects.get().get_absolute_url()))
    assert not QueueEntry.objects.exists()


def test_a_server_records_the_result_of_the_teams_as_they_were_made(api):
    for body in ({"player": "Ann", "friend": "Bo"}, {"player": "Cy"}, {"player": "Di"}):
        entry = api.post("ladders/teams/queue/", body, 200)
    result = f"pairings/{entry['pairing']}/result/"
    seats = [{"player": name} for name in ("Ann", "Cy", "Bo", "Di")]
    mixed = [seat | {"side": 1 + n // 2} for n, seat in enumerate(seats)]
    assert api.refusal("POST", result, {"outcome": "side1", "seats": mixed}) == "seats"
    assert api.post(result, {"outcome": "side1", "seats": seats})["seats"][0]["result"] == "win"


def test_a_table_has_the_size_of_the_ladders_games(api, ann):
    seats = [{"player": name, "score": n} for n, name in enumerate(("Ann", "Bo", "Cy"))]
    api.post("games/", {"ladder": "placings", "seats": seats, "rated": False})
    for name in ("Ann", "Di", "Ed"):
        entry = api.post("ladders/placings/queue/", {"player": name}, 200)
    match = api.get(f"pairings/{entry['pairing']}/")
    assert [side["expected_place"] for side in match["sides"]] == [2, 2, 2]
    told = {"player": "Ed", "sides": [{"score": 1}, {"score": 3}, {"score": 2}]}
    report = api.post(f"matches/{match['id']}/reports/", told)
    game = api.post(f"reports/{report['id']}/confirm/", {"player": "Ann"}, 200)
    assert {s["player"]["name"]: s["place"] for s in game["seats"]} == {"Di": 1, "Ed": 2, "Ann": 3}
    assert "Places 1 Di 3 2 Ed 2 3 Ann 1" in words(ann.get(f"/matches/{match['id']}/"))


@pytest.mark.django_db(transaction=True)
def test_simultaneous_joins_seat_everybody_once_and_friends_together():
    ladder, start = make_ladder("teams"), Barrier(18)
    key = create_key("Game", [ladder], by=None)[0]
    rate(ladder, **{f"P{n}": 1500 + n for n in range(24)})
    players = [player(f"P{n}") for n in range(24)]
    couples = list(zip(players[:6], players[6:12], strict=True))

    def join_at_once(party):
        try:
            start.wait()
            join_together(ladder, *party, key) if party[1:] else join_queue(ladder, *party)
        finally:
            connection.close()

    with ThreadPoolExecutor(18) as pool:
        list(pool.map(join_at_once, [*couples, *([each] for each in players[12:])]))
    made = [set(team) for match in Match.objects.all() for team in match.teams]
    assert sorted(each.pk for team in made for each in team) == sorted(p.pk for p in players)
    assert all(set(couple) in made for couple in couples)


@given(
    st.sampled_from([Shape(2, 1), Shape(2, 2), Shape(2, 3), Shape(2, 4), Shape(3, 3), Shape(5, 1)]),
    st.lists(st.lists(st.integers(1200, 1800), min_size=1, max_size=2), max_size=25),
    st.sampled_from([150, 600]),
)
def test_games_are_full_within_the_window_and_as_even_as_friends_allow(shape, parties, gap):
    formula, ratings, seekers = PRESETS["teams"].formula(PRESETS["teams"].settings), {}, []
    for party in parties:
        ids = range(len(ratings) + 1, len(ratings) + 1 + len(party))
        ratings |= dict(zip(ids, party, strict=True))
        seekers.append(Seeker(ids[0], Start(fmean(party), 0), Window(gap, 0, 0), *ids[1:]))

    def lead(one, other):
        return abs(sum(map(ratings.get, one)) - sum(map(ratings.get, other)))

    seated = []
    for game in group_off(formula, seekers, shape):
        sides = even_sides(game, ratings, shape)
        seated += (players := [pk for side in sides for pk in side])
        assert [len(side) for side in sides] == [shape.team_size] * shape.sides
        assert sorted(players) == sorted(pk for each in game for pk in each.players)
        assert all(abs(a.strength.rating - b.strength.rating) <= gap for a in game for b in game)
        friends = [each.players for each in game if each.friend_id]
        for one, other in combinations(sides, 2) if shape.team_size > 1 else ():
            splits = [
                (set(team), {*one, *other} - {*team})
                for team in combinations(one + other, shape.team_size)
                if all((a in team) == (b in team) for a, b in friends)
            ]
            assert (set(one), set(other)) in splits
            assert lead(one, other) == min(lead(*split) for split in splits)
    assert len(seated) == len(set(seated))
    if gap == 600:  # Everybody suits everybody, so those who are left can fill no game.
        left = [len(each.players) for each in seekers if each.player_id not in seated]
        for couples in range(min(left.count(2), shape.most_couples) + 1):
            assert 2 * couples + left.count(1) < shape.seats
