import json
from random import Random

import pytest

from desk.games import submit_game, submit_games
from ladder.actions.corrections import correct_game, void_game
from ladder.kinds.drafts import GameDraft
from ladder.models import Game
from ladder.replay import scheduling
from tests.builders import (
    conquest_game,
    day,
    duel,
    mafia_game,
    make_ladder,
    play,
    player,
    ratings,
    seat,
    work,
)
from tests.tournaments.builders import make_tournament, rows, standings, tie_breaks
from tournaments.merging import move_back, move_player
from tournaments.models import Board, Bye, Entry
from tournaments.tables import Table

pytestmark = pytest.mark.django_db


@pytest.fixture
def cup(ladder):
    return make_tournament(ladder, k=1.5)


def meet(cup, one, other, outcome="side1", **details):
    return play(cup.ladder, one, other, outcome, tournament_id=cup.pk, **details)


def test_an_empty_tournament_has_an_empty_table(cup):
    assert standings(cup) == []
    assert Table(cup).leaders == []
    assert Table(cup).tie_breaks[0].key == "spread"  # Stated before anyone plays.


def test_the_table_follows_from_games_alone(cup):
    meet(cup, "Ann", "Bob")
    meet(cup, "Cy", "Di", "draw")
    meet(cup, "Ann", "Cy")
    meet(cup, "Bob", "Di", "draw")
    assert standings(cup) == [(1, "Ann", 2), (2, "Di", 1), (3, "Bob", 0.5), (3, "Cy", 0.5)]
    bob = rows(cup)["Bob"]
    assert (bob.played, bob.won, bob.drawn, bob.lost) == (2, 0, 1, 1)
    assert tie_breaks(bob) == {"buchholz": 3, "sonneborn_berger": 0.5, "wins": 0}


def test_entries_add_those_who_have_not_played(ladder):
    cup = make_tournament(ladder, entrants=["Ann", "Eve"])
    meet(cup, "Ann", "Bob")
    assert standings(cup) == [(1, "Ann", 1), (2, "Bob", 0), (3, "Eve", 0)]
    assert rows(cup)["Eve"].rating_change is None


def test_spread_comes_first_where_scores_were_entered(cup):
    for one, other, scores in [("Ann", "Bob", (400, 390)), ("Cy", "Di", (450, 300))]:
        seats = [seat(other, side=2, score=scores[1]), seat(one, side=1, score=scores[0])]
        submit_game(cup.ladder, GameDraft(day(0), seats, "side1", tournament_id=cup.pk), by=None)
    spreads = [(name, row.shown_tie_breaks[0]) for name, row in rows(cup).items()]
    assert spreads == [("Cy", "+150"), ("Ann", "+10"), ("Bob", "−10"), ("Di", "−150")]


def test_the_rating_change_leaves_out_games_played_elsewhere(cup, ladder):
    meet(cup, "Ann", "Bob")
    assert rows(cup)["Ann"].rating_change == pytest.approx(1.5 * 162.2120, abs=0.001)
    first = ratings(ladder)["Ann"] - 1500
    play(ladder, "Cy", "Ann", at=day(1))
    between = ratings(ladder)["Ann"]
    meet(cup, "Ann", "Bob", at=day(2))
    ann = rows(cup)["Ann"]
    assert ann.rating_change == pytest.approx(first + ratings(ladder)["Ann"] - between)
    assert (ann.rating_before, ann.rating_after) == (1500, ratings(ladder)["Ann"])


def test_byes_and_forfeits_score_in_the_table_and_not_in_ratings(cup):
    meet(cup, "Ann", "Bob", unrated="forfeit", round=1)
    meet(cup, "Cy", "Di", "draw", unrated="forfeit", round=1)
    cup.byes.create(round=2, player=player("Bob"), points=0.5)
    assert rows(cup)["Bob"].points == 0  # Until that round has a result.
    meet(cup, "Ann", "Cy", unrated="forfeit", round=2)
    points = {name: row.points for name, row in rows(cup).items()}
    assert points == {"Ann": 2, "Bob": 0.5, "Cy": 0, "Di": 0}
    assert {row.rating_change for row in Table(cup)} == {0}


def test_a_bye_lapses_while_its_player_has_a_game_in_that_round(cup):
    game = meet(cup, "Ann", "Bob", round=1)
    meet(cup, "Cy", "Di", "draw", round=1)
    cup.byes.create(round=1, player=player("Bob"))
    assert rows(cup)["Bob"].points == 0
    void_game(game, by=None)
    assert standings(cup)[0] == (1, "Bob", 1)


def test_a_game_moved_to_another_tournament_takes_its_points_along(cup, ladder):
    other = make_tournament(ladder, "Spring Open", k=1.5)
    game = meet(cup, "Ann", "Bob")
    assert (len(standings(cup)), len(standings(other))) == (2, 0)
    draft = Game.objects.get(pk=game.pk).as_draft()
    draft.tournament_id = other.pk
    correct_game(game, draft, by=None)
    assert (len(standings(cup)), len(standings(other))) == (0, 2)


def test_points_show_at_once_while_ratings_are_pending(cup, monkeypatch):
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 0)
    meet(cup, "Ann", "Bob")
    assert Table(cup).is_pending
    assert (rows(cup)["Ann"].points, rows(cup)["Ann"].rating_change) == (1, None)
    work()
    assert rows(cup)["Ann"].shown_change == "+243"


def test_a_mafia_table_counts_an_omon_as_half_and_the_maniac_as_nothing():
    cup = make_tournament(make_ladder("mafia"))
    roles = {"Ann": "citizen", "Bob": "mafioso", "Cy": "maniac"}
    for outcome in ("town", "omon1"):
        submit_game(cup.ladder, mafia_game(roles, outcome, tournament_id=cup.pk), by=None)
    assert standings(cup) == [(1, "Ann", 1.5), (2, "Bob", 0.5), (3, "Cy", 0)]
    assert tie_breaks(rows(cup)["Cy"]) == {"wins": 0, "fewer_games": 2}


def test_population_separates_allies_in_a_4x_tournament():
    cup = make_tournament(make_ladder("galaxy"))
    races = {"Ann": ("winner", 10), "Bob": ("winner", 90), "Cy": ("survivor", 500)}
    submit_game(cup.ladder, conquest_game(races, tournament_id=cup.pk), by=None)
    assert standings(cup) == [(1, "Bob", 1), (2, "Ann", 1), (3, "Cy", 0.5)]


def test_moving_a_player_and_moving_back_restores_every_row(ladder):
    cup = make_tournament(ladder, entrants=["Ann", "Anne", "Bob"])
    other = make_tournament(ladder, "Spring Open", entrants=["Anne"])
    ann, anne, bob = map(player, ["Ann", "Anne", "Bob"])
    cup.boards.create(round=1, number=1, first=ann, second=anne)
    cup.boards.create(round=2, number=1, first=bob, second=anne)
    for round, who in [(3, ann), (3, anne), (4, anne)]:
        cup.byes.create(round=round, player=who)

    def stored():
        return [list(model.objects.values()) for model in (Entry, Board, Bye)]

    before = stored()
    record = json.loads(json.dumps(move_player(anne, ann)))
    assert list(rows(cup)) == ["Ann", "Bob"]
    assert [str(bye) for bye in cup.byes.all()] == ["Ann, round 3", "Ann, round 4"]
    assert list(rows(other)) == ["Ann"]
    assert [str(pairing) for pairing in cup.boards.all()] == ["Bob – Ann"]
    move_back(record)
    assert stored() == before


@pytest.mark.parametrize("seed", range(3))
def test_after_any_corrections_the_table_equals_that_of_a_fresh_ladder(cup, ladder, seed):
    random, names = Random(seed), ["Ann", "Bob", "Cy", "Di", "Eve"]
    other = make_tournament(ladder, "Spring Open", k=0.5)

    def any_game():
        return duel(
            *random.sample(names, 2),
            random.choice(["side1", "side2", "draw"]),
            day(random.randrange(4)),
            tournament_id=random.choice([cup.pk, cup.pk, other.pk, None]),
            round=random.randrange(1, 4),
            unrated=random.choice(["", "", "", "forfeit"]),
        )

    games = submit_games(ladder, [any_game() for _ in range(12)], by=None)
    for game in random.sample(games, 6):
        Table(cup)  # Whatever is remembered from here must not outlast the correction.
        if random.random() < 0.3:
            void_game(game, by=None)
        else:
            correct_game(game, any_game(), by=None)

    fresh = make_ladder("word", "fresh")
    twins = {old.pk: make_tournament(fresh, old.name, k=old.k) for old in (cup, other)}
    drafts = [game.as_draft() for game in ladder.games.counted().oldest_first()]
    for draft in drafts:
        draft.tournament_id = draft.tournament_id and twins[draft.tournament_id].pk
    submit_games(fresh, drafts, by=None)
    for tournament in (cup, other):
        assert Table(tournament)[:] == Table(twins[tournament.pk])[:]
