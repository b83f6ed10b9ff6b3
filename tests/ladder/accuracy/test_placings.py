import math

import numpy as np
import pytest

from desk.games import submit_game, submit_games
from ladder.accuracy.report import measure
from ladder.kinds.drafts import GameDraft
from tests.builders import day, make_ladder, placings_game, seat, work
from tests.ladder.accuracy.test_tuning import printed, tuned

pytestmark = pytest.mark.django_db


def test_a_games_log_loss_is_the_mean_over_its_pairs_of_sides(client):
    ladder = make_ladder("placings")
    submit_game(ladder, placings_game("A", "B", "C", "D"), by=None)
    upset = submit_game(ladder, placings_game("D", "B", "A", at=day(0)), by=None)
    rating = {"A": 1661.3669, "B": 1553.7890, "D": 1338.6331}
    g = 1 / math.sqrt(1 + 3 * 2 * (199.3992 / 173.7178 / math.pi) ** 2)
    chances = [
        1 / (1 + math.exp(-g * (rating[above] - rating[below]) / 173.7178))
        for above, below in ("DB", "DA", "BA")
    ]
    report = measure(ladder)
    assert (report["games"], report["pairs"]) == (2, 9)
    expected = (math.log(2) - np.log(chances).mean()) / 2
    assert report["ratings"]["log_loss"] == pytest.approx(expected, abs=1e-5)
    assert report["upsets"] == [(upset.pk, pytest.approx(min(chances), abs=1e-5))]
    assert "mean over its pairs of sides" in client.get("/ladders/placings/accuracy/").text


def board_game_nights(noise, tells):
    """Tables of three. If `tells`, the scores are the performances, and otherwise arbitrary."""
    ladder, random = make_ladder("placings"), np.random.default_rng(3)
    strengths, drafts = random.normal(0, 10, 150), []
    for number in range(700):
        table = random.choice(len(strengths), 3, replace=False)
        done = strengths[table] + random.normal(0, noise, 3)
        scores = done if tells else random.normal(0, 10, 3)
        places = (-done).argsort().argsort() + 1
        seats = [
            seat(f"Player {who}", score=round(float(score), 1), place=int(place))
            for who, score, place in zip(table, scores, places, strict=True)
        ]
        drafts.append(GameDraft(day(number / 10), seats))
    submit_games(ladder, drafts, by=None)
    work()
    return ladder


def test_tuning_says_what_scores_would_gain_and_what_they_can_cost():
    ladder = board_game_nights(noise=6, tells=True)
    said = printed(ladder, "--apply")
    assert "Counting the scores lowers the log loss" in said
    assert "A narrow win could then cost points" in said
    assert ladder.settings["points_per_score"] > 0


def test_tuning_leaves_out_scores_that_tell_nothing():
    result = tuned(board_game_nights(noise=6, tells=False))
    assert result["scores_gain"] < 0
    assert "points_per_score" not in result["tuned"]["settings"]
