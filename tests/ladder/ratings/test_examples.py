import random

import pytest

from desk.games import submit_game, submit_games
from ladder.ratings.changes import rating_changes
from ladder.ratings.receipts import receipt_of
from ladder.replay import engine, storage
from ladder.scopes import Scope
from tests.builders import DATA, assert_fresh, board, example_games, make_ladder, read_csv

pytestmark = pytest.mark.django_db
# By the name of its expected ratings, an example's preset and settings.
EXAMPLES = {name: (name, {}) for name in ("word", "backgammon", "mafia", "galaxy", "placings")} | {
    "matches": ("backgammon", {"usual_length": 5}),
    "placings.scored": ("placings", {"points_per_score": 15, "score_noise": 14}),
}
every_example = pytest.mark.parametrize("example", EXAMPLES)


def ladder_for(example):
    preset, settings = EXAMPLES[example]
    return make_ladder(preset, **settings)


def file_of(example):
    return DATA / "examples" / f"{example.split('.')[0]}.csv"


def start(example):
    return ladder_for(example), list(example_games(file_of(example).stem))


def assert_expected(ladder, example=None):
    expected = read_csv(DATA / "examples" / f"{example or ladder.preset}.expected.csv")
    rows = board(ladder)
    assert rows.keys() == {line["player"] for line in expected}
    for line in expected:
        row = rows[line["player"]]
        assert row.rating == pytest.approx(float(line["rating"]), abs=0.001)
        assert row.games == int(line["games"])
        if "volatility" in line:
            assert row.volatility == pytest.approx(float(line["volatility"]), abs=0.00001)
        if "deviation_after_last_game" in line:
            record = storage.load_histories(Scope(ladder), [row.player.pk]).closing[0]
            assert record["deviation"] == pytest.approx(
                float(line["deviation_after_last_game"]), abs=0.001
            )


@every_example
@pytest.mark.parametrize("compiled", [False, True])
def test_example_gives_its_expected_ratings(example, compiled):
    ladder, games = start(example)
    submit_games(ladder, games, by=None)
    assert engine.publish(
        engine.compute(engine.read(ladder.pk, from_start=True), compiled=compiled)
    )
    assert_expected(ladder, example)


@every_example
def test_order_of_entry_makes_no_difference(example, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 4)
    ladder, games = start(example)
    shuffled = {game.played_at: random.Random(str(game.played_at)).random() for game in games}
    for game in sorted(games, key=lambda game: shuffled[game.played_at]):
        submit_game(ladder, game, by=None)
    assert_expected(ladder, example)
    assert_fresh()


@every_example
def test_every_receipt_ends_in_the_stored_ratings(example):
    ladder, games = start(example)
    submit_games(ladder, games, by=None)
    games = list(ladder.games.with_seats())
    changes = rating_changes(games)
    for game in games:
        receipt = receipt_of(game)
        seats = sorted(game.seats.all(), key=lambda seat: seat.side)
        stored = [changes[game.pk, seat.player_id] for seat in seats]
        assert receipt.before == pytest.approx([change.before for change in stored])
        assert receipt.after == pytest.approx([change.after for change in stored])
