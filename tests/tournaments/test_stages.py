from itertools import combinations

import pytest

from core.refusals import Refusal
from desk.games import submit_games
from ladder.models import Change, Game
from tests.builders import assert_fresh, duel, player, ratings
from tests.tournaments.leagues import divided, play_out, rated_event, submit, undo_last
from tournaments.actions import withdraw
from tournaments.brackets.actions import draw_bracket
from tournaments.brackets.keeping_apart import seeds_apart
from tournaments.brackets.layouts import rounds_for, seed_order
from tournaments.leagues.actions import pair_divisions
from tournaments.leagues.stages import draw_knockout, knockout_of
from tournaments.models import Tournament
from tournaments.round_actions import pair_round

KNOCKOUT = "tournaments/league/knockout/"


@pytest.fixture
def groups(ladder):
    event = divided(ladder, "ADE", "BCF", kind="groups")
    pair_divisions(event, by=None)
    play_out(event)
    return event


def matches(event):
    return {str(board) for board in knockout_of(event).boards.filter(round=1)}


def turn_round(api, one, other):
    game = Game.objects.filter(seats__player=player(one)).get(seats__player=player(other))
    return api.patch(f"games/{game.pk}/", {"outcome": "side2"})


@pytest.mark.parametrize("qualifiers", [2, 3, 4])
def test_a_group_s_players_meet_as_late_as_any_bracket_allows(qualifiers):
    for count in range(2, 13):
        tiers = [[100 * place + group for group in range(count)] for place in range(qualifiers)]
        seeds = seeds_apart(tiers, {pk: pk % 100 for tier in tiers for pk in tier})
        rounds = rounds_for(len(seeds))
        lines = {seeds.get(seed): line for line, seed in enumerate(seed_order(rounds))}
        earliest = min(
            (lines[one] ^ lines[other]).bit_length()
            for one, other in combinations(seeds.values(), 2)
            if one % 100 == other % 100
        )
        assert earliest == rounds - rounds_for(qualifiers) + 1
        assert [seeds[seed] // 100 for seed in sorted(seeds)] == sorted(
            list(range(qualifiers)) * count
        )


def test_groups_lead_to_a_champion(groups, organiser, api):
    submit(organiser, f"/{KNOCKOUT}")
    assert matches(groups) == {"A – C", "B – D"}
    games = [duel(*pair, tournament_id=groups.pk) for pair in ("CA", "BD", "CB")]
    submit_games(groups.ladder, games, by=None)
    assert "Winner: <b>\nC" in organiser.get("/tournaments/league/").text
    assert list(Tournament.objects.giving_titles()) == [knockout_of(groups)]


def test_a_swiss_leads_to_a_knockout_once_its_round_is_in(ladder, api, client):
    swiss = rated_event(ladder, "ABCDEF", format="swiss", rounds=1)
    pair_round(swiss, 1, by=None)
    assert "needs its results" in str(api.call(400, "PUT", KNOCKOUT, {"qualifiers": 2}))
    play_out(swiss)
    assert api.refusal("PUT", KNOCKOUT, {"qualifiers": 1}) == "qualifiers"
    seeds = api.call(200, "PUT", KNOCKOUT, {"qualifiers": 2})["seeds"]
    assert [seed["name"] for seed in seeds] == ["A", "B"]
    assert api.record("B", "A", tournament="league")["tournament"] == "league-knockout"
    assert "Winner: <b>\nB" in client.get("/tournaments/league/").text


def test_an_unplayed_knockout_follows_a_correction_its_undo_and_a_withdrawal(groups, api):
    draw_knockout(groups, 2, by=None)
    turn_round(api, "D", "E")
    assert matches(groups) == {"A – C", "B – E"}
    undo_last("game.corrected")
    assert matches(groups) == {"A – C", "B – D"}
    withdraw(groups, player("C"), by=None)
    assert matches(groups) == {"A – F", "B – D"}
    assert_fresh()


def test_seeding_by_hand_outlasts_a_correction_that_moves_nobody(groups, api):
    knockout = draw_knockout(groups, 2, by=None)
    draw_bracket(knockout, list(map(player, "ACDB")), by=None)
    api.patch(f"games/{Game.objects.earliest('pk').pk}/", {"note": "Close"})
    assert matches(groups) == {"A – B", "C – D"}


def test_a_played_knockout_stays_and_the_organiser_is_told(groups, api, organiser):
    draw_knockout(groups, 2, by=None)
    api.record("B", "D", tournament="league")
    turn_round(api, "D", "E")
    assert matches(groups) == {"A – C", "B – D"}
    told = api.get(KNOCKOUT)
    assert [told[key][0]["name"] for key in ("would_qualify", "would_not_qualify")] == ["E", "D"]
    correction = Change.objects.latest("pk").get_absolute_url()
    for page in (correction, "/tournaments/league/run/", "/tournaments/league-knockout/"):
        assert "Would now qualify: E." in organiser.get(page).text

    before = ratings(groups.ladder)
    api.call(409, "PUT", KNOCKOUT, {"qualifiers": 2})
    assert not api.call(200, "PUT", KNOCKOUT, {"qualifiers": 2, "confirm": True})["is_outdated"]
    assert matches(groups) == {"A – C", "B – E"}
    assert ratings(groups.ladder) == before
    undo_last("tournament.knockout_redrawn")
    assert matches(groups) == {"A – C", "B – D"}


def test_a_knockout_can_be_undone_until_it_has_a_game(groups, api):
    draw_knockout(groups, 1, by=None)
    undo_last("tournament.knockout_added")
    assert knockout_of(groups) is None
    draw_knockout(groups, 1, by=None)
    api.record("A", "B", tournament="league")
    with pytest.raises(Refusal, match="with games"):
        undo_last("tournament.knockout_added")
