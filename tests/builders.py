"""Short ways to set up a site, through the same functions that pages and the API call."""

import csv
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path

from core.jobs import run_job
from core.models import Job
from desk.games import submit_game
from ladder.actions.ladders import create_ladder
from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft
from ladder.models import Ladder, Season
from ladder.ratings.leaderboards import Leaderboard
from ladder.replay.audit import audit
from ladder.replay.scheduling import catch_up, stale_ladders
from ladder.scopes import Scope
from players.enrolment import create_player, name_and_qualifier
from players.lookup import find_name, match_names
from players.models import Account, Name, Player

DATA = Path(__file__).parent / "data"
PASSWORD = "correct horse battery"


def day(number):
    return datetime(2024, 1, 1, 12, tzinfo=UTC) + timedelta(days=number)


def make_ladder(preset="duel", slug=None, **settings):
    return create_ladder(slug or preset, preset, settings=settings, by=None)


def make_account(username, *, organises=(), plays_as=None, admin=False):
    account = Account.objects.create_user(
        username, password=PASSWORD, is_superuser=admin, is_staff=admin
    )
    account.ladders.set(organises)
    if plays_as:
        own = find_or_create_name(plays_as).player
        own.account = account
        own.save()
    return account


def player(name):
    return find_name(name).player


def seat(name, **details):
    return seat_for(find_or_create_name(name), **details)


def duel(one, other, outcome="side1", at=None, **details):
    seats = [seat(one, side=1), seat(other, side=2)]
    return GameDraft(at or day(0), seats, outcome, **details)


def mafia_game(roles, outcome="town", at=None, killed=(), **details):
    seats = [seat(name, role=role, killed_by_maniac=name in killed) for name, role in roles.items()]
    return GameDraft(at or day(0), seats, outcome, **details)


def placings_game(*sides, at=None, **details):
    """`sides` finish in this order. Each is a name, or a list of partners."""
    seats = [
        seat(name, side=place, place=place)
        for place, side in enumerate(sides, 1)
        for name in ([side] if isinstance(side, str) else side)
    ]
    return GameDraft(at or day(0), seats, **details)


def conquest_game(races, at=None, **details):
    """`races` maps names to a fate and a population."""
    seats = [seat(name, fate=fate, population=size) for name, (fate, size) in races.items()]
    return GameDraft(at or day(0), seats, **details)


def play(ladder, one, other, outcome="side1", at=None, **details):
    return submit_game(ladder, duel(one, other, outcome, at, **details), by=None)


def board(ladder, **options):
    """The leaderboard's rows by name, idle players included."""
    rows = Leaderboard(Scope(Ladder.objects.get(pk=ladder.pk)), with_idle=True, **options)[:]
    return {str(row.player): row for row in rows}


def season_board(season, **options):
    season = Season.objects.get(pk=season.pk)
    rows = Leaderboard(Scope(season.ladder, season), **options)[:]
    return {str(row.player): row for row in rows}


def ratings(ladder):
    return {name: row.rating for name, row in board(ladder).items()}


def work():
    """Does what a worker would: every waiting job and every stale ladder."""
    while job := Job.objects.filter(state=Job.State.WAITING).first():
        run_job(str(job.pk))
    for ladder in stale_ladders():
        catch_up(ladder.pk)


def assert_fresh():
    for ladder in Ladder.objects.all():
        assert audit(ladder) == []


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def example_games(preset):
    """The games of an example file, read without the importer."""
    rows = read_csv(DATA / "examples" / f"{preset}.csv")

    def time(text):
        return datetime.fromisoformat(text).replace(tzinfo=UTC)

    for _, group in groupby(rows, key=lambda row: row.get("game") or id(row)):
        seats = list(group)
        row = seats[0]
        shared = {"at": time(row["played_at"]), "k": float(row["k"]) if row["k"] else None}
        if preset == "mafia":
            killed = [s["player"] for s in seats if s["killed_by_maniac"] == "yes"]
            roles = {s["player"]: s["role"] for s in seats}
            yield mafia_game(roles, row["outcome"], killed=killed, **shared)
        elif preset == "placings":
            numbers = {"side": int, "place": int, "score": float}
            given = [{key: read(s[key]) for key, read in numbers.items() if s[key]} for s in seats]
            lineup = [seat(s["player"], **own) for s, own in zip(seats, given, strict=True)]
            yield GameDraft(shared["at"], lineup, k=shared["k"])
        elif preset == "galaxy":
            races = {s["player"]: (s["fate"], int(s["population"])) for s in seats}
            yield conquest_game(races, started_at=time(row["started_at"]), **shared)
        else:
            yield duel(
                row["player1"],
                row["player2"],
                {"1-0": "side1", "0-1": "side2"}.get(row["result"], "draw"),
                first=int(row.get("first") or 0),
                length=int(row["length"]) if row.get("length") else None,
                gammon=row.get("gammon") == "yes",
                unrated="" if row["rated"] == "yes" else "marked",
                **shared,
            )


def find_or_create_name(text: str) -> Name:
    """The name that `text` fits, or else the main name of a new player."""
    if match_names([text])[text]:
        return find_name(text)
    name, qualifier = name_and_qualifier(text)
    return create_player(name, qualifier=qualifier).main_name


def add_name(player: Player, text: str, kind: str) -> Name:
    """Give a player an alias or a character. One that they already have is returned as it is."""
    name = Name.spelled(text, player, kind)
    existing = player.names.filter(key=name.key).first()
    if existing is None:
        name.save()
    return existing or name
