from datetime import UTC, date, datetime

import pytest
import time_machine
from django.utils import timezone

from core.refusals import Conflict, Refusal
from ladder.actions.seasons import add_season, change_season, plan_seasons, remove_season
from ladder.actions.undoing import undo
from ladder.models import Change, Ladder, Season
from ladder.seasons import seasons_of
from ladder.tasks import sweep
from players.models import Club
from tests.builders import assert_fresh, day, make_account, make_ladder, play, season_board
from tests.laureate.web.pages.reading import text_at

pytestmark = pytest.mark.django_db

MANAGE = "/ladders/duel/manage/seasons/"
NEW_YEAR = date(2024, 1, 1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2024, 3, 20, 12, tzinfo=UTC)) as clock:
        yield clock


@pytest.fixture
def ladder(client):
    ladder = make_ladder()
    client.force_login(make_account("olga", organises=[ladder]))
    return ladder


def names():
    return [season.name for season in seasons_of(Ladder.objects.get())]


def monthly(ladder, **rules):
    return add_season(ladder, first_day=NEW_YEAR, repeat=1, by=None, **rules)


def as_shown(form, **typed):
    shown = {field.name: field.value() for field in form}
    return {name: value for name, value in (shown | typed).items() if value not in (None, "")}


@pytest.mark.parametrize(
    ("first_day", "months", "expected"),
    [
        ("2024-01-01", 1, ["January 2024", "February 2024", "March 2024"]),
        ("2023-10-01", 3, ["Q4 2023", "Q1 2024"]),
        ("2023-11-01", 3, ["Nov 2023 – Jan 2024", "Feb – Apr 2024"]),
        ("2023-01-01", 12, ["2023", "2024"]),
        ("2022-09-01", 12, ["2022–23", "2023–24"]),
        ("2024-01-31", 1, ["31 Jan – 28 Feb 2024", "29 Feb – 30 Mar 2024"]),
        ("2025-01-01", 12, ["2025"]),
    ],
)
def test_repeating_seasons_are_filled_in_up_to_today(ladder, first_day, months, expected):
    add_season(ladder, first_day=date.fromisoformat(first_day), repeat=months, by=None)
    assert names() == expected


def test_a_series_can_be_laid_before_the_seasons_that_there_are(ladder, clock):
    play(ladder, "Ann", "Bo", at=day(-40))
    add_season(ladder, first_day=date(2024, 3, 1), repeat=1, by=None)
    add_season(ladder, first_day=date(2023, 7, 1), repeat=3, by=None)
    added = Change.objects.latest("pk")
    clock.move_to(datetime(2024, 4, 2, tzinfo=UTC))
    assert names() == ["Q3 2023", "Q4 2023", "Jan – Feb 2024", "March 2024", "April 2024"]
    assert list(season_board(Season.objects.get(slug="q4-2023"))) == ["Ann", "Bo"]
    undo(added, by=None)
    assert names() == ["March 2024", "April 2024"]
    assert_fresh()


def test_only_a_name_that_spells_out_its_days_follows_them(ladder):
    add_season(ladder, first_day=NEW_YEAR, last_day=date(2024, 1, 31), by=None)
    add_season(ladder, first_day=date(2024, 3, 1), last_day=date(2024, 3, 15), by=None)
    change_season(ladder, "january-2024", {"last_day": "2024-02-01"}, by=None)
    change_season(ladder, "1-15-mar-2024", {"last_day": "2024-04-02"}, by=None)
    assert names() == ["January 2024", "1 Mar – 2 Apr 2024"]


def test_seasons_begin_with_no_worker_and_after_any_downtime(ladder, clock, client):
    monthly(ladder, carry=0.25, min_games=1, opens_first=True)
    play(ladder, "Ann", "Bo", at=day(70))
    clock.move_to(datetime(2024, 6, 1, tzinfo=UTC))
    page = text_at(client, "/ladders/duel/")
    for words in ("June 2024 30 days left", "No games yet this season", "Champion of March 2024"):
        assert words in page
    assert Season.objects.count() == 3

    play(ladder, "Cy", "Bo", at=day(130))
    may = Season.objects.get(slug="may-2024")
    assert (list(season_board(may)), may.carry) == (["Cy", "Bo"], 0.25)
    clock.move_to(datetime(2024, 7, 1, tzinfo=UTC))
    sweep()
    assert Season.objects.last().name == "July 2024"
    assert_fresh()


def test_a_game_from_a_clock_that_runs_fast_finds_the_next_season(ladder, clock):
    Club(time_zone="Asia/Tokyo").save()
    monthly(ladder)
    clock.move_to(datetime(2024, 3, 31, 14, 58, tzinfo=UTC))
    play(ladder, "Ann", "Bo", at=datetime(2024, 3, 31, 15, 1, tzinfo=UTC))
    assert list(season_board(Season.objects.get(slug="april-2024"))) == ["Ann", "Bo"]


def test_undoing_a_series_takes_those_that_began_since_and_can_be_undone(ladder, clock):
    monthly(ladder)
    added = Change.objects.latest("pk")
    clock.move_to(datetime(2024, 5, 2, tzinfo=UTC))
    play(ladder, "Ann", "Bo", at=timezone.now())
    reversal = undo(added, by=None)
    assert names() == []
    assert_fresh()
    clock.move_to(datetime(2024, 6, 2, tzinfo=UTC))
    undo(reversal, by=None)
    assert len(names()) == 6
    assert list(season_board(Season.objects.get(slug="may-2024"))) == ["Ann", "Bo"]
    assert_fresh()


def test_removing_the_latest_season_stops_the_series_until_it_is_undone(ladder, clock):
    monthly(ladder)
    removed = remove_season(ladder, "march-2024", by=None)
    clock.move_to(datetime(2024, 4, 2, tzinfo=UTC))
    assert names()[-1] == "February 2024"
    undo(removed, by=None)
    assert names()[-2:] == ["March 2024", "April 2024"]
    plan_seasons(ladder, repeat=3, by=None)
    clock.move_to(datetime(2024, 5, 2, tzinfo=UTC))
    assert names()[-1] == "May – Jul 2024"


def test_an_undo_refuses_where_the_days_are_taken_or_the_season_has_changed(ladder):
    monthly(ladder)
    changed = change_season(ladder, "january-2024", {"carry": 1}, by=None)
    change_season(ladder, "january-2024", {"min_games": 2}, by=None)
    with pytest.raises(Conflict, match="“January 2024” has been changed since"):
        undo(changed, by=None)
    removed = remove_season(ladder, "february-2024", by=None)
    days = {"first_day": date(2024, 2, 5), "last_day": date(2024, 2, 9)}
    add_season(ladder, name="Cup week", **days, by=None)
    with pytest.raises(Refusal, match="“Cup week” has the days 5–9 Feb 2024"):
        undo(removed, by=None)


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"first_day": "2024-01-31", "last_day": "2024-02-09"}, "first_day", "“January 2024”"),
        ({"first_day": "2023-12-01", "last_day": "2024-01-01"}, "last_day", "“January 2024”"),
        ({"first_day": "2024-03-09", "last_day": "2024-03-01"}, "last_day", "before the first"),
        ({"first_day": "2024-03-09"}, "last_day", "needs a last day"),
        ({"first_day": "9999-12-31", "repeat": 12}, "first_day", "from 1800 to 2999"),
        ({"first_day": "2024-01-15", "repeat": 1}, "first_day", "“January 2024”"),
        ({"first_day": "2024-03-01", "repeat": 1, "carry": 2}, "carry", "less than or equal"),
    ],
)
def test_an_impossible_season_is_refused_by_its_field(ladder, client, typed, field, words):
    add_season(ladder, first_day=NEW_YEAR, last_day=date(2024, 1, 31), by=None)
    form = client.post(MANAGE, as_shown(client.get(MANAGE).context["form"], **typed)).context[
        "form"
    ]
    assert words in form.errors[field][0]
    assert names() == ["January 2024"]


def test_a_galaxy_season_has_no_rating_of_its_own():
    galaxy = make_ladder("galaxy")
    with pytest.raises(Refusal, match="ranked by: gain, points"):
        monthly(galaxy, ranked_by="rating")
    assert monthly(galaxy).ranked_by == "gain"


def test_a_change_is_previewed_with_its_new_champion_and_refused_from_a_stale_tab(ladder, client):
    play(ladder, "Ann", "Bo", at=day(1))
    for number in (20, 21):
        play(ladder, "Bo", "Ann", at=day(number))
    form = client.get(MANAGE).context["form"]
    client.post(MANAGE, as_shown(form, repeat=1, first_day=NEW_YEAR, min_games=1))
    address = f"{MANAGE}january-2024/"
    sent = as_shown(client.get(address).context["form"], last_day="2024-01-15", carry=0, later="on")
    preview = client.post(address, sent).url
    page = text_at(client, preview)
    assert f"First place in seasons {ladder} What Before After January 2024 Bo Ann" in page
    assert "January 2024: Last day 31 Jan 2024 15 Jan 2024" in page
    assert next(iter(season_board(Season.objects.first()))) == "Bo"

    assert "Changed 3 seasons" in text_at(client, client.post(preview).url)
    assert next(iter(season_board(Season.objects.first()))) == "Ann"
    assert {season.carry for season in Season.objects.all()} == {0}
    assert "changed since you opened it" in client.post(address, sent).text

    client.post(client.post(f"{address}remove/", {"later": "on"}).url)
    assert (names(), ladder.games.count()) == ([], 3)
    assert_fresh()
