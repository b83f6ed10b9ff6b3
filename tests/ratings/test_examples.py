import random

import pytest

from desk.games import submit_game, submit_games
from ladder.ratings.changes import rating_changes
from ladder.ratings.receipts import receipt_of
from ladder.replay import engine, storage
from ladder.scopes import Scope
from tests.builders import DATA, assert_fresh, board, example_games, make_ladder, read_csv

pytestmark = pytest.mark.django_db
every_example = pytest.mark.parametrize("preset", ["word", "backgammon", "mafia", "galaxy"])


def assert_expected(ladder):
    expected = read_csv(DATA / "examples" / f"{ladder.preset}.expected.csv")
    rows = board(ladder)
    assert rows.keys() == {line["player"] for line in expected}
    for line in expected:
        row = rows[line["player"]]
        assert row.rating == pytest.approx(float(line["rating"]), abs=0.001)
        assert row.games == int(line["games"])
        if "volatility" in line:
            record = storage.load_histories(Scope(ladder), [row.player.pk]).closing[0]
            assert row.volatility == pytest.approx(float(line["volatility"]), abs=0.00001)
            assert record["deviation"] == pytest.approx(
                float(line["deviation_after_last_game"]), abs=0.001
            )


@every_example
@pytest.mark.parametrize("compiled", [False, True])
def test_example_gives_its_expected_ratings(preset, compiled):
    ladder = make_ladder(preset)
    submit_games(ladder, list(example_games(preset)), by=None)
    assert engine.publish(
        engine.compute(engine.read(ladder.pk, from_start=True), compiled=compiled)
    )
    assert_expected(ladder)


@every_example
def test_order_of_entry_makes_no_difference(preset, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 4)
    ladder = make_ladder(preset)
    games = list(example_games(preset))
    shuffled = {game.played_at: random.Random(str(game.played_at)).random() for game in games}
    for game in sorted(games, key=lambda game: shuffled[game.played_at]):
        submit_game(ladder, game, by=None)
    assert_expected(ladder)
    assert_fresh()


@every_example
def test_every_receipt_ends_in_the_stored_ratings(preset):
    ladder = make_ladder(preset)
    submit_games(ladder, list(example_games(preset)), by=None)
    games = list(ladder.games.with_seats())
    changes = rating_changes(games)
    for game in games:
        receipt = receipt_of(game)
        seats = sorted(game.seats.all(), key=lambda seat: seat.side)
        stored = [changes[game.pk, seat.player_id] for seat in seats]
        assert receipt.before == pytest.approx([change.before for change in stored])
        assert receipt.after == pytest.approx([change.after for change in stored])
