from random import Random

import pytest

from desk.games import submit_games
from desk.honours import records
from desk.tasks import sweep_honours
from ladder.actions.corrections import void_game
from ladder.actions.settings import change_settings
from ladder.replay import storage
from tests.builders import day, duel, make_ladder, play, seat, work
from tests.desk.honours.by_hand import assert_honours_are_right, records_shown
from tests.laureate.web.pages.reading import text_at


def holders(record, side="players"):
    return [player["name"] for player in record[side]]


def test_each_record_names_its_holder_and_its_game(db, public, client):
    ladder = make_ladder("teams")
    wins = [play(ladder, "Ann", loser, at=day(n)) for n, loser in enumerate(["Bo", "Cy", "Di"])]
    upset = play(ladder, "Bo", "Ann", at=day(10))
    play(ladder, "Cy", "Di", at=day(30))
    found = public.get("ladders/teams/records/")
    shown = {name: (round(r["value"]), holders(r), r["game"]) for name, r in found.items() if r}
    assert shown == {
        "highest_rating": (1546, ["Ann"], wins[2].pk),
        "longest_run": (3, ["Ann"], wins[2].pk),
        "longest_at_number_one": (30, ["Ann"], None),
        "biggest_upset": (62, ["Bo"], upset.pk),
    }
    page = text_at(client, "/ladders/teams/honours/")
    for words in ("rating 1546", "3 wins", "30 days", "62 behind", "against Ann"):
        assert words in page


def test_partners_share_number_one_and_an_upset(db, public):
    ladder = make_ladder("teams")
    for number, outcome in enumerate(["side1", "side1", "side2"]):
        game = duel("Ann", "Cy", outcome, at=day(number))
        game.seats += [seat("Bo", side=1), seat("Di", side=2)]
        submit_games(ladder, [game], by=None)
    found = public.get("ladders/teams/records/")
    assert holders(found["longest_at_number_one"]) == ["Ann", "Bo"]
    assert holders(found["biggest_upset"]) == ["Cy", "Di"]
    assert holders(found["biggest_upset"], "opponents") == ["Ann", "Bo"]


def test_provisional_ratings_set_no_record_until_the_setting_says_so(db, client):
    ladder = make_ladder("duel")
    assert "No records yet" in text_at(client, "/ladders/duel/honours/")
    for number in range(2):
        play(ladder, "Ann", "Bo", at=day(number))
    sweep_honours()
    assert records_shown(ladder) == {"longest_run": 2}
    change_settings(ladder, {"established_games": 1}, by=None)
    assert records_shown(ladder).keys() == {
        "longest_run",
        "highest_rating",
        "longest_at_number_one",
    }


def test_a_run_goes_on_across_stored_chunks_and_unrated_games(ladder, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 2)
    play(ladder, "Bo", "Ann")
    for number in range(1, 9):
        details = {"outcome": "side2", "unrated": "marked"} if number == 4 else {}
        play(ladder, "Ann", "Bo", at=day(number), **details)
        sweep_honours()
    assert records_shown(ladder)["longest_run"] == 7


def test_after_a_long_replay_the_page_says_so_until_the_worker_is_done(ladder, client, monkeypatch):
    games = [play(ladder, "Ann", "Bo", at=day(number)) for number in range(4)]
    sweep_honours()
    monkeypatch.setattr(records, "MOST_GAMES", 2)
    void_game(games[0], by=None)
    pending = client.get("/ladders/duel/honours/")
    assert "being worked out again" in pending.text
    sweep_honours()
    done = client.get("/ladders/duel/honours/", headers={"If-None-Match": pending["ETag"]})
    assert "3 wins" in done.text
    assert "being worked out again" not in done.text


@pytest.mark.parametrize("preset", ["duel", "teams"])
def test_records_carried_on_from_any_time_equal_those_read_from_the_start(db, preset, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 4)
    random, ladder = Random(preset), make_ladder(preset, established_games=3, idle_days=9)

    def drafts(count):
        for _ in range(count):
            pair = sorted(random.sample("ABCDEFG", 2))
            outcome = random.choice(["side1"] * 4 + ["side2", "draw"])
            yield duel(*pair, outcome, at=day(random.randrange(150)))

    games = submit_games(ladder, list(drafts(90)), by=None)
    for game in games[:6]:
        sweep_honours()
        void_game(game, by=None)
        submit_games(ladder, list(drafts(1)), by=None)
        work()
        assert_honours_are_right(ladder)
