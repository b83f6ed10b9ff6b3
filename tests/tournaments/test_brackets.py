"""Brackets through the API and the actions. `test_bracket_rules` has the arithmetic."""

import pytest
from django.core.management import CommandError
from django.utils import timezone

from desk.erasing import erase_player
from desk.merging import merge_players
from ladder.actions.undoing import undo
from ladder.actions.voiding import void_games_of
from ladder.models import Change, Game
from tests.builders import play, player
from tests.desk.imports.running import run_import
from tests.laureate.api.conftest import game
from tests.tournaments.brackets import CUP, NAMES, places, unplayed, win
from tests.tournaments.builders import make_tournament


def test_a_double_knockout_of_eleven_runs_by_api(api, draw):
    draw(11, "double_knockout")
    while boards := api.get(f"{CUP}boards/", unplayed="true")["results"]:
        assert not api.get(f"{CUP}table/")["is_finished"]
        for board in boards:
            winner, loser = sorted(board[side]["name"] for side in ("first", "second"))
            assert win(api, winner, loser)["round"] == board["round"]
    assert api.get(f"{CUP}table/")["is_finished"]
    assert places(api) == dict(zip(NAMES, [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9], strict=True))
    assert Game.objects.count() == 20


def test_a_correction_seats_the_right_player_in_matches_to_come(api, draw):
    draw()
    first = win(api, "Ann", "Di")
    win(api, "Bob", "Cy")
    assert unplayed(api) == ["Final: Ann Bob"]
    api.patch(f"games/{first['id']}/", {"outcome": "side2"})
    assert unplayed(api) == ["Final: Di Bob"]
    api.delete(f"games/{first['id']}/")
    assert unplayed(api) == ["Semi-final: Ann Di"]


def test_a_correction_names_the_played_matches_that_it_would_reseat(api, draw):
    draw()
    first, _, final = win(api, "Ann", "Di"), win(api, "Bob", "Cy"), win(api, "Ann", "Bob")
    [error] = api.call(409, "PATCH", f"games/{first['id']}/", {"outcome": "side2"})["errors"]
    assert error["field"] == "confirm"
    assert f"Ann beat Bob (game {final['id']})" in error["message"]
    assert (places(api)["Ann"], unplayed(api)) == (1, [])

    api.patch(f"games/{first['id']}/", {"outcome": "side2", "confirm": True})
    assert unplayed(api) == ["Final: Di Bob"]
    assert Game.objects.counted().count() == 3
    win(api, "Di", "Bob")
    assert places(api) == {"Di": 1, "Bob": 2, "Ann": 3, "Cy": 3}


def seeds(api):
    return [each["player"]["name"] for each in api.get(f"{CUP}bracket/")["seeds"]]


def test_seeds_go_by_rating_after_those_given_by_hand(api, ladder):
    play(ladder, "Di", "Ann")
    make_tournament(ladder, "Cup", NAMES[:4], format="knockout")
    api.refusal("GET", f"{CUP}bracket/", status=404)
    api.post(f"{CUP}rounds/")
    assert seeds(api) == ["Di", "Bob", "Cy", "Ann"]
    api.refusal("POST", f"{CUP}rounds/")
    api.call(200, "PUT", f"{CUP}bracket/", {"seeds": ["Cy"]})
    assert seeds(api) == ["Cy", "Di", "Bob", "Ann"]
    assert api.refusal("PUT", f"{CUP}bracket/", {"seeds": ["Cy", "Cy"]}) == "seeds"
    undo(Change.objects.latest("pk"), by=None)
    assert unplayed(api) == ["Semi-final: Bob Cy", "Semi-final: Di Ann"]


def test_a_random_draw_has_everyone_in_another_order(api, draw):
    draw(11)
    api.call(200, "PUT", f"{CUP}bracket/", {"seeding": "random"})
    assert seeds(api) != NAMES == sorted(seeds(api))


def test_reseeding_asks_and_deletes_no_game(api, draw):
    draw()
    win(api, "Ann", "Di")
    order = {"seeds": ["Ann", "Di", "Bob", "Cy"]}
    assert api.refusal("PUT", f"{CUP}bracket/", order, 409) == "confirm"
    api.call(200, "PUT", f"{CUP}bracket/", order | {"confirm": True})
    assert unplayed(api) == ["Semi-final: Ann Cy", "Semi-final: Di Bob"]
    api.call(200, "PUT", f"{CUP}bracket/", {"seeds": NAMES[:4]})
    assert unplayed(api) == ["Semi-final: Bob Cy"]
    api.refusal("DELETE", f"{CUP}rounds/1/", status=409)
    api.delete(f"{CUP}rounds/1/", confirm="true")
    assert (api.get(f"{CUP}boards/")["results"], Game.objects.counted().count()) == ([], 1)


def test_only_a_game_that_settles_a_waiting_match_is_taken(api, draw):
    draw()

    def refused(one, other, status=400, **fields):
        return api.refusal("POST", "games/", game(one, other, tournament="cup", **fields), status)

    assert refused("Ann", "Di", outcome="draw") == "outcome"
    assert refused("Ann", "Bob") == "tournament"
    assert refused("Ann", "Di", round=2) == "round"
    first = win(api, "Ann", "Di")
    refused("Di", "Ann", 409)
    assert api.refusal("PATCH", f"games/{first['id']}/", {"outcome": "draw"}) == "outcome"
    api.refusal("PUT", f"{CUP}rounds/2/", {"boards": [{"first": "Bob", "second": "Di"}]})
    assert api.refusal("PATCH", CUP, {"format": "swiss"}) == "format"


def test_one_batch_can_hold_matches_that_lead_to_each_other(api, draw):
    draw(2, "double_knockout")
    games = [game(*pair, tournament="cup") for pair in [("Ann", "Bob"), *[("Bob", "Ann")] * 3]]
    games = [{name: each[name] for name in ("seats", "outcome", "tournament")} for each in games]
    assert api.refusal("POST", "games/batch/", {"ladder": "word", "games": games}) == "games[3]"
    stored = api.post("games/batch/", {"ladder": "word", "games": games[:3]})["results"]
    assert [each["round"] for each in stored] == [1, 2, 3]
    assert places(api) == {"Bob": 1, "Ann": 2}


def test_a_withdrawal_forfeits_in_both_brackets_until_they_are_back(api, draw):
    draw(4, "double_knockout")
    api.delete(f"{CUP}entries/ann/")
    win(api, "Bob", "Cy")
    assert unplayed(api) == ["Upper final: Di Bob"]
    assert places(api) == {"Bob": 1, "Cy": 1, "Di": 1, "Ann": 4}
    win(api, "Bob", "Di")
    assert api.refusal("POST", f"{CUP}entries/", {"players": ["Ann"]}, 409) == "confirm"
    api.post(f"{CUP}entries/", {"players": ["Ann"], "confirm": True}, 200)
    assert unplayed(api) == ["Upper semi-final: Ann Di"]


def test_a_champion_by_walkover_stays_champion_when_erased(api, draw):
    draw(2)
    api.delete(f"{CUP}entries/ann/")
    champion = player("Bob")
    erase_player(champion, by=None)
    assert api.get(f"{CUP}bracket/")["champion"]["id"] == champion.pk


def test_a_double_no_show_sends_on_a_bye(api, draw):
    draw(third_place=True)
    win(api, "Ann", "Di", outcome="draw", unrated_reason="forfeit")
    win(api, "Cy", "Bob")
    assert api.get(f"{CUP}table/")["is_finished"]
    assert places(api) == {"Cy": 1, "Bob": 2, "Ann": 3, "Di": 3}


def test_a_latecomer_takes_a_bye_that_no_played_match_depends_on(api, draw):
    draw(6)
    win(api, "Cy", "Flo")
    win(api, "Bob", "Cy")
    late = {"players": ["Yan"], "create_players": True}
    api.post(f"{CUP}entries/", late, 200)
    assert unplayed(api) == ["Quarter-final: Ann Yan", "Quarter-final: Di Eve"]
    assert api.refusal("POST", f"{CUP}entries/", late | {"players": ["Zoe"]}, 409) == "players"


def test_a_full_bracket_grows_before_its_first_result_and_keeps_its_lengths(api, draw):
    draw()
    api.patch(f"{CUP}rounds/2/", {"length": 3})
    api.post(f"{CUP}entries/", {"players": ["Zoe"], "create_players": True}, 200)
    assert unplayed(api) == ["Quarter-final: Di Zoe", "Semi-final: Bob Cy"]
    assert [each["length"] for each in api.get(f"{CUP}bracket/")["rounds"]] == [None, None, 3]


def test_a_game_takes_the_length_of_its_round(api, draw):
    draw()
    api.patch(f"{CUP}rounds/1/", {"length": 2})
    scored = game("Ann", "Di", tournament="cup")
    scored["seats"][0]["score"], scored["seats"][1]["score"] = 3, 0
    assert api.refusal("POST", "games/", scored) == "length"
    assert api.refusal("POST", "games/", scored | {"length": 3}) == "length"
    assert [win(api, *pair.split())["length"] for pair in ("Ann Di", "Bob Cy", "Ann Bob")] == [
        *(2, 2, None)
    ]


def test_an_import_and_its_undo_move_the_bracket(api, draw, ladder, tmp_path):
    draw()
    api.patch(f"{CUP}rounds/2/", {"length": 2})
    rows = ["Ann,Di,draw", "Ann,Di,1-0", "Bob,Cy,0-1", "Cy,Ann,1-0"]
    lines = [f"{timezone.localdate()},Cup,{row}" for row in rows]
    (path := tmp_path / "cup.csv").write_text(
        "\n".join(["date,tournament,white,black,result", *lines])
    )
    run_import(ladder, path)
    assert places(api) == {"Cy": 1, "Ann": 2, "Bob": 3, "Di": 3}
    stored = Game.objects.order_by("pk").values_list("round", "length")
    assert list(stored) == [(None, None), (1, None), (1, None), (2, 2)]
    undo(Change.objects.get(action="import.published"), by=None)
    assert unplayed(api) == ["Semi-final: Ann Di", "Semi-final: Bob Cy"]


def test_a_file_corrects_a_match_only_together_with_those_that_it_led_to(
    api, draw, ladder, tmp_path
):
    def send(*rows):
        lines = [f"{pk},{timezone.localdate()},Cup,{row}" for pk, row in enumerate(rows, 1)]
        path = tmp_path / "cup.csv"
        path.write_text("\n".join(["external_id,date,tournament,white,black,result", *lines]))
        run_import(ladder, path, "--changed", "correct")

    draw(3)
    send("Bob,Cy,1-0", "Bob,Ann,1-0")
    with pytest.raises(CommandError, match="Bob beat Ann"):
        send("Bob,Cy,0-1", "Bob,Ann,1-0")
    assert places(api)["Bob"] == 1
    send("Bob,Cy,0-1", "Cy,Ann,1-0")
    assert places(api) == {"Cy": 1, "Ann": 2, "Bob": 3}


def test_voiding_a_players_games_and_undoing_that_move_the_bracket(api, draw):
    draw()
    win(api, "Di", "Ann")
    voiding = void_games_of(player("Di"), by=None)
    assert len(unplayed(api)) == 2
    undo(voiding, by=None)
    assert unplayed(api) == ["Semi-final: Bob Cy"]


def test_a_merge_keeps_the_place_that_was_played_from_and_can_be_undone(api, draw):
    draw()
    win(api, "Di", "Ann")
    merge = merge_players(player("Di"), player("Cy"), by=None)
    assert unplayed(api) == ["Final: Cy Bob"]
    undo(merge, by=None)
    assert (unplayed(api), seeds(api)) == (["Semi-final: Bob Cy"], NAMES[:4])


def test_merging_away_an_entrant_who_withdrew_can_be_undone(api, draw):
    cup = draw()
    api.delete(f"{CUP}entries/di/")
    undo(merge_players(player("Di"), player("Cy"), by=None), by=None)
    assert cup.entries.get(withdrawn_at__isnull=False).player == player("Di")
    assert (unplayed(api), seeds(api)) == (["Semi-final: Bob Cy"], NAMES[:4])


def test_a_trusted_report_that_comes_second_does_not_settle_the_next_match(api, draw):
    draw(2, "double_knockout", trusts_reports=True)
    said = {"player": "Ann", "outcome": "side1", "round": 1}
    api.post(f"{CUP}reports/", said)
    assert api.refusal("POST", f"{CUP}reports/", said | {"player": "Bob"}, 409) == "round"
    assert api.refusal("POST", f"{CUP}reports/", {"player": "Bob", "outcome": "side1"}) == "round"
    assert unplayed(api) == ["Grand final: Ann Bob"]


def test_the_bracket_says_who_comes_from_where_and_with_what_chance(api, draw):
    draw(3, "double_knockout")
    bracket = api.get(f"{CUP}bracket/")
    assert bracket == api.get(f"{CUP}bracket/")
    assert bracket["champion"] is None
    lower = next(each for each in bracket["rounds"] if each["part"] == "lower")
    assert [side["label"] for side in lower["matches"][0]["sides"]] == [
        *("Loser of board 2", "Loser of board 1")
    ]
    # Among equals: ½ × ¾ through the upper final, and ½ × ½ × ¼ through the lower.
    chances = [each["win_chance"] for each in bracket["seeds"]]
    assert chances == pytest.approx([7 / 16, 9 / 32, 9 / 32])
