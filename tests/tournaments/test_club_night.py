from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations
from statistics import fmean

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from hypothesis import given, settings, strategies as st

from ladder.actions.naming import SeatResolver
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.even_teams import even_splits
from ladder.models import Game, StartingRating
from tests.builders import duel, find_or_create_name, make_account, make_ladder, player
from tests.laureate.api.conftest import Api, key_for_every_ladder
from tests.laureate.web.members.visitors import signed_in, words
from tests.matchmaking.playing import answer, fill_in, ruling_page, send
from tournaments.models import Tournament
from tournaments.night.evenings import open_boards, tonight
from tournaments.night.mixing import Evening
from tournaments.placing import board_awaiting
from tournaments.rounds import Schedule

RATINGS = st.integers(800, 2400)
EVENING = datetime(2025, 3, 6, 19, tzinfo=UTC)


@settings(max_examples=25)
@given(st.integers(1, 4).flatmap(lambda n: st.lists(RATINGS, min_size=2 * n, max_size=2 * n)))
def test_no_two_teams_are_more_even_than_those_made(ratings):
    half, total = len(ratings) // 2, sum(ratings)
    least = min(abs(2 * sum(team) - total) / half for team in combinations(ratings, half))
    best = even_splits(dict(enumerate(ratings)))[0]
    means = [fmean(ratings[pk] for pk in team) for team in (best.one, best.other)]
    assert abs(means[0] - means[1]) == pytest.approx(least)
    assert len(best.one) == len(best.other) == half


def test_large_teams_come_out_even_too():
    best = even_splits({pk: 1000 + pk**2 for pk in range(22)})[0]
    assert (len(best.one), len(best.other)) == (11, 11)
    assert best.gap < 1


@settings(max_examples=40)
@given(
    st.lists(RATINGS, min_size=4, max_size=13),
    st.integers(1, 4),
    st.sampled_from([("duels",), ("teams", 2), ("tables", 4)]),
)
def test_the_sitting_out_is_shared(ratings, tables, way):
    evening, free = Evening(dict(enumerate(ratings))), list(range(len(ratings)))
    for _round in range(6):
        games = getattr(evening, way[0])(free, tables, *way[1:])
        seated = Counter(pk for sides in games for side in sides for pk in side)
        assert 0 < len(games) <= tables
        assert set(seated.values()) == {1}
        for sides in games:
            evening.note(sides)
        evening.resting = set(free) - set(seated)
        evening.rests.update(evening.resting)
        rests = [evening.rests[pk] for pk in free]
        assert max(rests) - min(rests) <= 1


class Night:
    def __init__(self, preset, **ratings):
        self.ladder = make_ladder(preset, "club")
        starts = [
            StartingRating(player=find_or_create_name(name).player, rating=rating)
            for name, rating in ratings.items()
        ]
        set_starting_ratings(self.ladder, starts, by=None)
        self.organiser = signed_in(make_account("olga", organises=[self.ladder]))
        send(self.organiser, "/ladders/club/night/start/")
        self.press(here=[start.player_id for start in starts])

    def press(self, **data):
        return send(self.organiser, "/ladders/club/night/", **data)

    @property
    def boards(self):
        return open_boards(Schedule(tonight(self.ladder)))

    @property
    def games(self):
        """By table, each side's names."""
        return {
            board.number: {"&".join(sorted(map(str, side))) for side in board.sides}
            for board in self.boards
        }

    def finish(self, *tables):
        for board in self.boards:
            if not tables or board.number in tables:
                send(self.organiser, f"/ladders/club/night/games/{board.pk}/", outcome="draw")

    def member(self, name):
        return signed_in(make_account(name.lower(), plays_as=name))

    def report_page(self, client):
        return client.get(client.get(f"/tournaments/{tonight(self.ladder).slug}/play/").url)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(EVENING) as traveller:
        yield traveller


def test_the_nearest_ratings_meet_and_then_do_not_meet_again(db):
    night = Night("duel", Ann=2000, Bo=1950, Cy=1300, Di=1250)
    night.press(pair="")
    assert sorted(map(sorted, night.games.values())) == [["Ann", "Bo"], ["Cy", "Di"]]
    assert "Too few are free" in night.press(pair="")
    for _round in range(2):
        night.finish()
        night.press(pair="")
    night.finish()
    assert len({frozenset(g.seats.values_list("player")) for g in Game.objects.all()}) == 6
    assert "A rematch could not be avoided at table 1, 2" in night.press(pair="")


def test_a_new_latecomer_plays_whoever_sat_out_at_a_free_table(db):
    night = Night("duel", Ann=2000, Bo=1950, Cy=1300)
    assert "Free: Cy." in night.press(pair="")
    night.press(player="+ Di", pair="")
    assert night.games == {1: {"Ann", "Bo"}, 2: {"Cy", "Di"}}


def test_who_has_left_is_not_seated_and_a_stale_page_does_not_bring_them_back(db):
    night = Night("duel", Ann=2000, Bo=1950, Cy=1300)
    everybody = [player(name).pk for name in ("Ann", "Bo", "Cy")]
    night.press(pair="")
    night.press(was_here=everybody, here=everybody[1:], call_off=night.boards[0].pk)
    night.press(was_here=everybody, here=everybody, pair="")
    assert night.games == {1: {"Bo", "Cy"}}


def test_players_are_free_once_they_have_reported_and_tables_are_not_overfilled(db):
    night = Night("duel", Ann=2000, Bo=1990, Cy=1500, Di=1300)
    fill_in(night.organiser.get("/ladders/club/night/"), table_count=1, set_up="")
    night.press(pair="")
    assert "Every table is in use" in night.press(pair="")
    ann, bo = night.member("Ann"), night.member("Bo")
    fill_in(night.report_page(ann), outcome="draw")
    night.press(pair="")
    assert night.games == {1: {"Cy", "Di"}}
    answer(bo, "confirm")
    assert Game.objects.get().round == 1


def test_teams_are_even_and_report_on_a_ladder_that_takes_no_other_reports(db):
    night = Night("teams", Ann=2000, Bo=1800, Cy=1400, Di=1200)
    night.press(pair="")
    assert night.games == {1: {"Ann&Di", "Bo&Cy"}}
    ann, di, bo = map(night.member, ("Ann", "Di", "Bo"))
    assert "You play Bo & Cy Table 1 · With Di" in words(ann.get("/me/"))
    fill_in(night.report_page(ann), outcome="side1", score1=10, score2=7)
    assert "another side has to confirm" in answer(di, "confirm")
    answer(bo, "dispute", objection="We won")
    fill_in(ruling_page(night.organiser), outcome="side2", score1=7, score2=10)
    assert (Game.objects.get().headline, night.games) == ("Bo & Cy beat Ann & Di, 10–7", {})
    night.press(pair="")
    assert night.games == {1: {"Ann&Cy", "Bo&Di"}}


def test_a_table_reports_its_places(db):
    night = Night("placings", Ann=2000, Bo=1900, Cy=1800, Di=1300, Ed=1200, Flo=1100)
    night.press(pair="")
    assert night.games == {1: {"Ann", "Bo", "Cy"}, 2: {"Di", "Ed", "Flo"}}
    cy, bo = night.member("Cy"), night.member("Bo")
    first, second = night.report_page(cy), night.report_page(bo)
    assert "needs a place" in fill_in(first, place1=2, place2=1)
    fill_in(first, score1=50, score2=70, score3=20)
    fill_in(second, place1=2, place2=1, place3=3)
    assert (Game.objects.get().headline, list(night.games)) == ("Bo came first of 3", [2])


def test_a_night_lasts_past_midnight_and_the_next_is_set_up_alike(db, clock):
    night = Night("duel", Ann=2000, Bo=1950)
    fill_in(night.organiser.get("/ladders/club/night/"), trusts_reports="on", set_up="")
    first = tonight(night.ladder)
    clock.shift(timedelta(hours=6))
    send(night.organiser, "/ladders/club/night/start/")
    night.press(pair="")
    assert (tonight(night.ladder), len(night.games)) == (first, 1)
    clock.shift(timedelta(days=7))
    assert "You play" not in words(night.member("Ann").get("/me/"))
    assert "No club night is on" in words(night.organiser.get("/ladders/club/night/"))
    send(night.organiser, "/ladders/club/night/start/")
    assert (tonight(night.ladder).trusts_reports, night.games) == (True, {})


def test_a_night_is_in_no_list_of_tournaments_and_gives_no_title(db, client):
    night = Night("duel", Ann=2000, Bo=1950)
    night.press(pair="")
    night.finish()
    assert "Club night" not in words(client.get("/tournaments/"))
    assert client.get("/players/ann/").context["placed_in"] == []
    assert not Tournament.objects.giving_titles().exists()
    assert "Ann" in words(client.get(tonight(night.ladder).get_absolute_url()))


def test_a_night_begun_after_midnight_is_not_the_next_evening_s(db, clock):
    clock.shift(timedelta(hours=6))
    night = Night("duel", Ann=2000, Bo=1950)
    assert tonight(night.ladder).name == "Club night, 6 Mar 2025"
    clock.shift(timedelta(hours=18))
    assert tonight(night.ladder) is None


def test_the_public_page_shows_every_game_being_played_with_its_partners(db, client):
    night = Night("teams", Ann=2000, Bo=1900, Cy=1800, Di=1700)
    night.press(pair="")
    night.press(here=[find_or_create_name(name).player_id for name in "EFGH"], pair="")
    page = words(client.get(tonight(night.ladder).get_absolute_url()))
    assert "Ann & Di" in page
    assert page.count(" & ") == 4


@pytest.mark.parametrize(
    ("part", "body"), [("divisions", {"count": 2}), ("knockout", {"qualifiers": 2})]
)
def test_a_night_has_no_parts(db, part, body):
    night = Night("duel", Ann=2000, Bo=1900, Cy=1800, Di=1700)
    slug = tonight(night.ladder).slug
    if part == "knockout":
        night.press(pair="")
        night.finish()
    Api(Client(), key_for_every_ladder()).call(400, "PUT", f"tournaments/{slug}/{part}/", body)
    assert Tournament.objects.count() == 1


def test_a_game_that_ends_after_midnight_still_finds_its_table(db, clock):
    night = Night("duel", Ann=2000, Bo=1950)
    night.press(pair="")
    game = duel("Ann", "Bo", at=timezone.now() + timedelta(hours=6))
    SeatResolver(night.ladder, None).resolve(game.seats)
    assert timezone.localdate(game.played_at) > timezone.localdate()
    assert board_awaiting(night.ladder, game).number == 1
    game.played_at += timedelta(hours=6)
    assert board_awaiting(night.ladder, game) is None
