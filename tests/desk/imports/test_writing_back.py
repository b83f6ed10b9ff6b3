"""What the site writes for other programs reads back to the same table."""

from tempfile import NamedTemporaryFile

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from hypothesis import Phase, given, settings, strategies as st

from desk.games import submit_round
from tests.builders import DATA, day, duel, find_or_create_name, make_ladder
from tests.desk.imports.running import games, headlines, run_import
from tournaments.editions import add_tournament
from tournaments.models import Bye, Tournament
from tournaments.tables import Table

pytestmark = pytest.mark.django_db

NAMES = ["Åse", 'Bo "Rook" \\', '"Łukasz" ]', "Di", "Eve"]
RESULTS = st.tuples(
    st.sampled_from(["side1", "side2", "draw"]),
    st.sampled_from(["", "", "forfeit", "marked"]),
    st.sampled_from([0, 1, 2]),
)
ROUNDS = st.tuples(st.permutations(NAMES), RESULTS, RESULTS, st.sampled_from([1, 0.5, 0, None]))


def read_back(client, url, slug):
    with NamedTemporaryFile() as file:
        file.write(client.get(url).getvalue())
        file.flush()
        run_import(ladder := make_ladder(slug=slug), file.name)
    return ladder


def record(ladder):
    tables = {
        each.name: {str(r.player): (r.place, r.points, r.won, r.drawn, r.byes) for r in Table(each)}
        for each in Tournament.objects.filter(ladder=ladder)
    }
    played = [
        (game.round, game.played_at.date(), game.unrated, *_sides(game)) for game in games(ladder)
    ]
    return tables, sorted(played)


def _sides(game):
    return sorted(
        (seat.player.name, seat.side == game.first, game.outcome == f"side{seat.side}", seat.score)
        for seat in game.seats.all()
    )


@settings(max_examples=5, derandomize=True, deadline=None, phases=[Phase.generate])
@given(rounds=st.lists(ROUNDS, min_size=2, max_size=3))
def test_a_tournament_reads_back_from_each_format(rounds):
    with transaction.atomic():
        ladder = make_ladder()
        cup = add_tournament(ladder, "Cup", day(1).date(), day(3).date())
        for number, (order, *results, bye) in enumerate(rounds, 1):
            drafts = [
                duel(*order[at : at + 2], outcome, day(number), unrated=unrated, first=first)
                for at, (outcome, unrated, first) in zip((0, 2), results, strict=True)
            ]
            submit_round(cup, number, drafts, by=None)
            if bye is not None:
                resting = find_or_create_name(order[4]).player
                Bye.objects.create(tournament=cup, round=number, player=resting, points=bye)
        for name, arguments in [
            ("export_trf", [cup.slug]),
            ("export_tournament_pgn", [cup.slug]),
            ("export_games", [ladder.slug, "csv"]),
        ]:
            copy = read_back(Client(), reverse(name, args=arguments), name.replace("_", "-"))
            assert record(copy) == record(ladder), name
        transaction.set_rollback(True)


def test_long_names_stay_apart_in_trf(client):
    cup = add_tournament(make_ladder(), "Cup", day(1).date(), day(1).date())
    long = "Maximiliana Wolfeschlegelsteinhausen"
    submit_round(cup, 1, [duel(f"{long} Sr", f"{long} Jr", "side1", day(1))], by=None)
    copy = read_back(client, reverse("export_trf", args=[cup.slug]), "copy")
    assert headlines(copy) == [f"{long[:27]} #1 beat {long[:27]} #2"]


def test_a_ladders_pgn_keeps_divisions_and_scores(client):
    run_import(ladder := make_ladder(), DATA / "formats" / "words.tou")
    copy = read_back(client, reverse("export_pgn", args=[ladder.slug]), "copy")
    assert record(copy) == record(ladder)


@pytest.mark.parametrize(
    ("preset", "name", "links"),
    [
        ("duel", "swiss-cross-table.csv", {".pgn", ".trf"}),
        ("duel", "round-robin-table.csv", {".pgn"}),  # It has no rounds.
        ("backgammon", "swiss-cross-table.csv", set()),
    ],
)
def test_downloads_are_offered_where_they_make_sense(client, preset, name, links):
    run_import(make_ladder(preset), DATA / "formats" / name, "--date=2025-03-14")
    page = client.get(Tournament.objects.get().get_absolute_url()).text
    assert {ending for ending in (".pgn", ".trf") if ending in page} == links
