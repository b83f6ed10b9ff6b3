import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.builders import day, make_ladder, play, ratings

pytestmark = pytest.mark.django_db


def printed(*arguments):
    out = io.StringIO()
    call_command("leaderboard", *arguments, stdout=out)
    return out.getvalue()


@pytest.fixture
def ladder():
    ladder = make_ladder(established_games=0)
    play(ladder, "Old", "Timer", at=day(-500))
    play(ladder, "[bold]Åse :smile:", "=1+1")
    return ladder


def test_json_is_unrounded_and_leaves_out_idle_players(ladder):
    rows = json.loads(text := printed("duel", "--format", "json"))
    assert text == json.dumps(rows, ensure_ascii=False, indent=2) + "\n"
    assert [(row["rank"], row["player"], row["rating"], row["games"]) for row in rows] == [
        (1, "[bold]Åse :smile:", ratings(ladder)["[bold]Åse :smile:"], 1),
        (2, "=1+1", ratings(ladder)["=1+1"], 1),
    ]


def test_csv_of_all_adds_idle_players_and_keeps_formulas_as_text(ladder):
    rows = list(csv.DictReader(io.StringIO(printed("duel", "--all", "--format", "csv"))))
    assert [(row["rank"], row["player"], row["status"]) for row in rows[1:]] == [
        ("2", "'=1+1", "ranked"),
        ("", "Old", "idle"),
        ("", "Timer", "idle"),
    ]
    assert float(rows[2]["rating"]) == ratings(ladder)["Old"]


def test_the_table_shows_names_as_they_are_spelled(ladder):
    assert "1 [bold]Åse :smile: 1662 1 1–0–0" in " ".join(printed("duel").split())


def test_the_tables_columns_line_up_whatever_the_script():
    play(make_ladder(established_games=0), "山田太郎", "Bo")
    assert printed("duel").splitlines()[-2:] == [
        "   1   山田太郎     1662       1            1–0–0",
        "   2   Bo           1338       1            0–0–1",
    ]


def test_an_unknown_ladder_is_answered_with_the_known_ones(ladder):
    with pytest.raises(CommandError, match="There are: duel"):
        printed("chess")
