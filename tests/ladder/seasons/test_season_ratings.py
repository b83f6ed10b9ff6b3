from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
import time_machine

from core.arrays import to_micros
from desk.games import submit_game, submit_games
from ladder.actions.corrections import void_game
from ladder.actions.seasons import add_season, change_season, remove_season
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Ladder, SeasonChunk, SeasonRanking, StartingRating
from ladder.ratings.careers import Career
from ladder.ratings.seasons import finishes_of, podiums
from ladder.replay.audit import audit
from ladder.scopes import Scope
from players.models import Club
from tests.builders import (
    DATA,
    assert_fresh,
    board,
    day,
    example_games,
    mafia_game,
    make_account,
    make_ladder,
    placings_game,
    play,
    player,
    ratings,
    read_csv,
    season_board,
    work,
)

pytestmark = pytest.mark.django_db

JANUARY = {"first_day": date(2024, 1, 1), "last_day": date(2024, 1, 31), "by": None}
SPRING = {"first_day": date(2024, 4, 1), "last_day": date(2024, 6, 30), "by": None}
# Each system with season ratings, and the example that its games come from.
SYSTEMS = {"word": "word", "backgammon": "backgammon", "mafia": "mafia", "teams": "word"}
SYSTEMS["placings"] = "placings"


def filled(preset, games, slug=None):
    ladder = make_ladder(preset, slug)
    submit_games(ladder, games, by=None)
    work()
    return ladder


def example(preset):
    return sorted(example_games(SYSTEMS.get(preset, preset)), key=lambda game: game.played_at)


def middle_third(games):
    first, last = (games[len(games) * n // 3].played_at.date() for n in (1, 2))
    return {"first_day": first, "last_day": last, "by": None}


def values(rows, *names):
    return {who: [getattr(row, name) for name in names] for who, row in rows.items()}


def test_the_example_gives_its_season_ratings():
    season = add_season(filled("word", example("word")), **SPRING)
    expected = read_csv(DATA / "examples" / "word.season.expected.csv")
    rows = season_board(season)
    assert rows.keys() == {line["player"] for line in expected}
    for line in expected:
        row = rows[line["player"]]
        assert (row.rating, row.games) == (
            pytest.approx(float(line["rating"]), abs=0.001),
            int(line["games"]),
        )
        assert row.volatility == pytest.approx(float(line["volatility"]), abs=0.00001)
        last = Career(Scope(season.ladder, season), row.player).curve().deviation[-1]
        assert last == pytest.approx(float(line["deviation_after_last_game"]), abs=0.001)
        aged = season.ladder.formula.aged_deviation(
            last, row.volatility, to_micros(row.rated_at), to_micros(season.ends_at)
        )
        assert row.deviation == aged > last
    assert_fresh()


@pytest.mark.parametrize("preset", SYSTEMS)
def test_no_carry_is_a_fresh_ladder_and_full_carry_is_the_lifetime(preset):
    games = example(preset)
    ladder, days = filled(preset, games), middle_third(games)
    seeded = StartingRating(player_id=games[len(games) // 2].seats[0].player_id, rating=1900)
    set_starting_ratings(ladder, [seeded], by=None)
    work()
    lifetime = ratings(ladder)
    season = add_season(ladder, carry=0, min_games=0, **days)
    work()
    inside = [g for g in example(preset) if season.starts_at <= g.played_at < season.ends_at]
    end = season.ends_at - datetime.resolution
    fresh = board(filled(preset, inside, "fresh"), as_of=season.ends_at)
    facts = ("rating", "deviation", "volatility", "peak", "games", "wins", "losses", "form")
    assert values(season_board(season), *facts) == values(fresh, *facts) != {}

    change_season(ladder, season.slug, {"carry": 1}, by=None)
    work()
    then = values(board(ladder, as_of=end), "rating", "volatility")
    assert values(season_board(season), "rating", "volatility") == {who: then[who] for who in fresh}
    assert ratings(ladder) == lifetime
    assert_fresh()


@pytest.mark.parametrize("preset", ["word", "galaxy"])
def test_a_season_can_rank_by_the_lifetime_rating_gained(preset):
    games = example(preset)
    ladder = filled(preset, games)
    season = add_season(ladder, ranked_by="gain", min_games=1, **middle_third(games))
    work()
    before, after = (
        board(ladder, as_of=at - datetime.resolution) for at in (season.starts_at, season.ends_at)
    )
    start, rows = ladder.formula.start.rating, season_board(season)
    gains = [after[n].rating - (before[n].rating if n in before else start) for n in rows]
    assert [row.score for row in rows.values()] == pytest.approx(sorted(gains, reverse=True))
    assert [row.score for row in rows.values()] == pytest.approx(gains)
    assert_fresh()


def test_points_follow_places_and_ties_share_a_rank():
    ladder = make_ladder("placings")
    season = add_season(ladder, ranked_by="points", min_games=1, **JANUARY)
    submit_game(ladder, placings_game("Ann", "Bo", "Cy", "Di"), by=None)
    submit_game(ladder, placings_game("Bo", "Ann", "Cy", "Di", at=day(1)), by=None)
    submit_game(ladder, placings_game("Di", "Ann", at=day(2), unrated="marked"), by=None)
    assert values(season_board(season), "rank", "score") == {
        "Ann": [1, pytest.approx(5 / 3)],
        "Bo": [1, pytest.approx(5 / 3)],
        "Cy": [3, pytest.approx(2 / 3)],
        "Di": [4, 0],
    }
    assert [each.place for each in podiums([season])[season.pk]] == [1, 1, 3]
    assert_fresh()


def test_a_judges_bonus_counts_as_points():
    ladder = make_ladder("mafia")
    season = add_season(ladder, ranked_by="points", min_games=1, **JANUARY)
    game = mafia_game({"Ann": "citizen", "Bo": "doctor", "Cy": "boss"})
    game.seats[1] = replace(game.seats[1], bonus=0.3)
    submit_game(ladder, game, by=None)
    assert values(season_board(season), "score") == {"Bo": [1.3], "Ann": [1], "Cy": [0]}


def test_a_late_result_reaches_its_season_and_the_carry_of_later_ones():
    ladder = make_ladder()
    january = add_season(ladder, min_games=1, **JANUARY)
    spring = add_season(ladder, min_games=2, **SPRING)
    play(ladder, "Ann", "Bo", at=day(1))
    play(ladder, "Ann", "Bo", "draw", at=day(100))
    play(ladder, "Ann", "Cy", "draw", at=day(101))
    carried = season_board(spring)["Ann"].earlier_rating
    assert carried == pytest.approx((1500 + 1662.2120) / 2)

    late = play(ladder, "Bo", "Ann", at=day(2))
    assert podiums([january], 1)[january.pk][0].player_id == player("Bo").pk
    assert season_board(spring)["Ann"].earlier_rating < 1500
    finishes = finishes_of(player("Bo"), Ladder.objects.get())
    assert [(each.season, each.place, each.games_needed) for each in finishes] == [
        (spring, None, 1),
        (january, 1, 0),
    ]
    assert_fresh()
    void_game(late, by=None)
    assert season_board(spring)["Ann"].earlier_rating == carried
    assert list(season_board(spring, as_of=day(100))) == ["Ann", "Bo"]
    assert_fresh()


def test_days_are_those_of_the_sites_zone(client):
    ladder = make_ladder()
    season = add_season(ladder, **JANUARY)
    play(ladder, "Ann", "Bo", at=datetime(2023, 12, 31, 23, 30, tzinfo=UTC))
    play(ladder, "Cy", "Di", at=datetime(2024, 1, 31, 23, 30, tzinfo=UTC))
    assert list(season_board(season)) == ["Cy", "Di"]
    client.force_login(make_account("root", admin=True))
    form = client.get("/desk/site/").context["form"]
    sent = {field.name: field.value() or "" for field in form} | {"time_zone": "Europe/Oslo"}
    client.post("/desk/site/", sent)
    assert Club.current().time_zone == "Europe/Oslo"
    assert list(season_board(season)) == ["Ann", "Bo"]
    assert_fresh()


@time_machine.travel(day(70))
def test_removed_seasons_leave_nothing_behind():
    ladder = make_ladder()
    add_season(ladder, first_day=date(2024, 1, 1), repeat=1, by=None)
    for number in (5, 40, 65):
        play(ladder, "Ann", "Bo", at=day(number))
    remove_season(ladder, "february-2024", by=None)
    assert SeasonChunk.objects.count() == SeasonRanking.objects.count() == 2
    assert_fresh()
    remove_season(ladder, "january-2024", later=True, by=None)
    assert SeasonChunk.objects.count() == SeasonRanking.objects.count() == 0
    assert board(ladder)["Ann"].games == 3
    assert_fresh()


def test_the_check_notices_a_wrong_season():
    ladder = make_ladder()
    add_season(ladder, **JANUARY)
    play(ladder, "Ann", "Bo")
    SeasonChunk.objects.all().delete()
    assert audit(ladder) == ["the tables of seasons"]
