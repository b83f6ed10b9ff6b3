"""Exported games and starting ratings import back to the very same ratings."""

import io
import random
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.management import call_command

from desk.games import submit_games
from ladder.actions.corrections import void_game
from ladder.actions.naming import seat_for
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.kinds.drafts import GameDraft
from ladder.models import StartingRating
from ladder.presets import PRESETS
from players.enrolment import create_player
from players.models import Club, Name
from tests.builders import add_name, board, day, make_ladder
from tests.desk.exports.test_downloads import download
from tests.desk.exports.test_whole_site import empty_the_site
from tests.tournaments.builders import make_tournament

pytestmark = pytest.mark.django_db(transaction=True)

AWKWARD_NAMES = [
    *("=1+1", "'=2", "'t Hart", "-", "+47", "@home", "007", "1-0", "Дмитрий", "<r>&</r>"),
    *('Bo "B", Jr.; x', "Tom & Jerry", "Cy (the elder)", "Bye", "Total", "# 1", "N/A", "Draw"),
]
ROLES = ["boss", "mafioso", "citizen", "doctor", "maniac"]
FATES = ["winner", "survivor", "eliminated", "dropped", "winner"]
CLOCKS_GO_BACK = day(300) - timedelta(hours=13)  # In Oslo, within the next two hours.


def enrol():
    players = [create_player(name) for name in ["Anna", *AWKWARD_NAMES]]
    players += [create_player("Anna", qualifier="Oslo"), create_player("Robot", is_ai=True)]
    names = [player.main_name for player in players]
    return players, [
        (name, add_name(name.player, f"Race {number % 5}", Name.Kind.CHARACTER))
        for number, name in enumerate(names)
    ]


def random_game(chance, kind, names, tournaments):
    at = CLOCKS_GO_BACK + chance.choice([1, 60, 3000]) * timedelta(minutes=30) * chance.randrange(7)
    at += timedelta(microseconds=chance.choice([0, 0, 0, 1]))
    count = 2 if kind.two_player else 5
    *seated, stand_in = (chance.choice(own) for own in chance.sample(names, count + 1))
    game = GameDraft(
        at,
        [seat_for(name) for name in seated],
        chance.choice(list(kind.outcomes)[:4]),
        k=chance.choice([None, None, 0, 1, 0.125, 1.375]),
        unrated=chance.choice([*[""] * 9, "marked", "local", "forfeit"]),
        tournament_id=chance.choice([None, *tournaments]),
        round=chance.choice([None, 1, 2, 3]),
        first=chance.randrange(3) * ("first" in kind.fields),
        external_id=chance.choice(["", f"={chance.random()}"]),
    )
    game.gammon = "gammon" in kind.fields and game.outcome != "draw" and chance.random() < 0.3
    if "fate" in kind.fields:
        game.started_at = at - timedelta(days=chance.randrange(90))
        game.seats[1].joined_at = game.started_at - timedelta(days=chance.randrange(30))
        game.seats[2].handover_name_id, game.seats[2].handover_turn = (
            stand_in.pk,
            chance.choice([3, 20]),
        )
    for number, seat in enumerate(game.seats):
        if "role" in kind.fields:
            seat.role, seat.killed_by_maniac = ROLES[number], number < 4 and chance.random() < 0.3
        elif "fate" in kind.fields:
            seat.fate, seat.population = FATES[number], chance.randrange(1, 30_000)
        elif "place" in kind.fields:
            seat.side, seat.score = 1 + number % 4, chance.choice([None, 3, -2.125, 431])
            seat.place = chance.randint(1, 4) if number < 4 else None
        else:
            seat.side = 2 - number % 2
            seat.score = chance.choice([None, 3, 3, -2.125, 431])
        if "pick" in kind.fields:
            seat.pick = chance.choice(["", "", "=Ryu", "1-0"])
        if "brilliancy" in kind.fields:
            seat.brilliancy = chance.choice([None, 0.5, 87.125])
    return game


def fill(ladder):
    chance, kind, (players, names) = random.Random(1), ladder.kind, enrol()
    tournaments = [
        make_tournament(ladder, "Open", starts_on=day(start).date(), k=k).pk
        for start, k in [(298, 2), (299, 0.5)]
    ]
    drafts = [random_game(chance, kind, names, tournaments) for _ in range(120)]
    drafts.append(replace(drafts[0], external_id=""))  # A rematch with the same result.
    if "fate" in kind.fields:
        in_progress = [seat_for(main) for main, _ in names[:3]]
        drafts.append(GameDraft(day(310), in_progress, started_at=day(310)))
    void_game(submit_games(ladder, drafts, by=None)[1], by=None)
    starts = [
        StartingRating(player=player, rating=ladder.formula.start.rating * 1.125, games=number)
        for number, player in enumerate([*players[:3], players[-2], create_player("Yet to play")])
    ]
    starts[0].deviation = 80.5 if ladder.formula.has_deviation else None
    set_starting_ratings(ladder, starts, by=None)


def figures(ladder):
    """The order in which a team's ratings are summed can change their last digit."""
    return {
        name: (round(row.rating, 8), row.volatility, row.games, row.wins, row.draws, row.rated_at)
        for name, row in board(ladder).items()
    }


def record(client, slug):
    return [row | {"game": None} for row in download(client, f"/ladders/{slug}/games.csv")]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("preset", sorted(PRESETS.keys() - {"duel"}))
def test_exports_import_back_on_this_site_and_on_a_new_one(client, tmp_path, preset, format):
    Club.objects.create(time_zone="Europe/Oslo")
    ladder = make_ladder(preset)
    fill(ladder)
    expected, games = figures(ladder), record(client, preset)
    files = [tmp_path / f"{name}.{format}" for name in ("starting-ratings", "games")]
    for file in files:
        file.write_bytes(client.get(f"/ladders/{preset}/{file.name}").getvalue())

    def imported(target):
        call_command("import_results", *files, ladder=target.slug, stdout=io.StringIO())
        return figures(target)

    assert imported(make_ladder(preset, slug="copy")) == expected
    assert record(client, "copy") == games
    assert imported(ladder) == expected

    empty_the_site()
    for name in ("Anna", "Bye"):  # A name that is unclear by itself has its address as qualifier.
        expected[f"{name} ({name.lower()})"] = expected.pop(name)
    assert imported(make_ladder(preset)) == expected
