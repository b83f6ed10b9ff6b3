"""Made the files beside it, with the internals of commit 4d5ced9 (1.0.0). Nothing imports it.

The files stand for sites that exist, so never make them again to get a test to pass. To add to
them, run this from a checkout of that commit, with its development packages, once on each database:

    export PYTHONPATH=.
    python PATH/TO/make.py
    python -m tests.running.servers python PATH/TO/make.py
"""

import atexit
import io
import json
import lzma
import os
import random
import re
import shutil
import tempfile
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from html import unescape
from pathlib import Path

import django
import time_machine

DATA = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, DATA)
os.environ |= {
    "DJANGO_SETTINGS_MODULE": "laureate.settings",
    "LAUREATE_DATA_DIR": str(DATA),
    "LAUREATE_LOG_LEVEL": "WARNING",
}
django.setup()

from desk.corrections.erasing import erase_player
from desk.corrections.merging import merge_players
from desk.corrections.undoing import UNDOERS, undo
from desk.corrections.voiding import void_games_of
from desk.corrections.wording import TITLES, differences_of
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.db.models import Max
from django.test import Client
from ladder.jobs import run_job
from ladder.keys import create_key, revoke_key
from ladder.systems.drafts import GameDraft
from ladder.writes import corrections, ladders, players, upkeep
from ladder.writes.games import record_game, seat_for
from matchmaking.results import dispute, send_played_game

from desk.imports import uploads
from desk.imports.answers import Answers
from desk.imports.models import Upload
from desk.imports.storing import importing
from ladder.models import Change, Game, Job, Ladder, StartingRating
from ladder.replay.scheduling import catch_up
from laureate.api.models import StoredReply
from laureate.demo import club
from matchmaking.models import Match, Report
from players.lookup import find_name
from players.models import Account, Name, Player
from tournaments import round_writes, writes as tournaments
from tournaments.models import Tournament

HERE = Path(__file__).parent
OUT = HERE / connection.vendor
NOW = datetime(2025, 6, 16, 12, tzinfo=UTC)
NEVER = datetime(2999, 1, 1, tzinfo=UTC)  # What would expire is dated so that it does not.
STANDING = ["player.name", "rating", "volatility", "peak", "games", "wins", "draws", "losses"]
TABLE_ROW = ["player.name", "place", "points", "played", "byes", "is_withdrawn", "rating_change"]
BOARD = ["round", "board", "first.name", "second.name"]

client = Client(SERVER_NAME="localhost")


def run(*arguments, **options):
    call_command(*arguments, **options, stdout=io.StringIO())


def on(slug):
    return Ladder.objects.get(slug=slug)


def who(name):
    return find_name(name).player


def cup(name):
    return Tournament.objects.filter(name=name).earliest("pk")


def latest():
    return Change.objects.latest("pk")


def settle():
    for ladder in Ladder.objects.all():
        catch_up(ladder.pk)


def duel(winner, loser, hours_ago):
    seats = [seat_for(find_name(winner), side=1), seat_for(find_name(loser), side=2)]
    return GameDraft(NOW - timedelta(hours=hours_ago), seats, "side1", first=1)


def import_text(slug, text):
    (DATA / "sheet.csv").write_text(text)
    run("import_results", DATA / "sheet.csv", ladder=slug)
    return latest()


def seed():
    """A shorter demo, a ladder so long that workers see to it, and one for what comes later."""
    play_duels = club._play_duels
    club._play_duels = lambda *arguments: play_duels(*arguments[:-1], arguments[-1] // 5)
    run("seed_demo")
    long = ladders.create_ladder("long", "duel", by=None)
    names = [players.add_player(name, by=None).main_name for name in ("Ulf", "Vik", "Wim", "Xan")]
    rng, games = random.Random(1), []
    for number in range(5010):
        seats = [seat_for(name, side=side) for side, name in enumerate(rng.sample(names, 2), 1)]
        outcome = "side1" if rng.random() < 0.7 else "side2"
        games.append(GameDraft(NOW - timedelta(hours=6000 - number), seats, outcome, first=1))
    club._store(long, games)
    ladders.create_ladder("later", "duel", by=None)
    settle()


def correct_games(by):
    """This and the next two yield changes that can still be undone."""
    backgammon = on("backgammon")
    one, other, edited, voided, restored, entered = (
        record_game(backgammon, duel(*game), by=by)
        for game in [
            ("Quinn", "Lars Eide", 50),
            ("Lars Eide", "Tiago Reis", 50),
            ("Quinn", "Tiago Reis", 49),
            ("Floris Dam", "Quinn", 48),
            ("Floris Dam", "Lars Eide", 47),
            ("Tiago Reis", "Floris Dam", 46),
        ]
    )
    yield entered.changes.get()
    yield corrections.swap_games(one, other, by=by)
    better = replace(duel("Tiago Reis", "Quinn", 60), gammon=True, k=2)
    better.event_id, better.round = cup("March Cup").pk, 3
    yield corrections.correct_game(edited, better, by=by, reason="Misread")
    yield corrections.void_game(voided, by=by, reason="A friendly")
    corrections.void_game(restored, by=by)
    yield corrections.restore_game(restored, by=by)

    first, second = on("galaxy").games.filter(outcome="").with_seats().order_by("pk")[:2]
    yield corrections.correct_game(second, replace(second.as_draft(), k=1.5), by=by)
    draft = replace(first.as_draft(), outcome="finished", played_at=NOW - timedelta(hours=1))
    for place, seat in enumerate(draft.seats):
        seat.fate, seat.population = ("eliminated", 0) if place else ("winner", 9000)
    yield corrections.correct_game(first, draft, by=by)


def correct_ladders(by):
    dutch, other = on("word-dutch"), Account.objects.get(username="quinn")
    yield ladders.change_k(cup("Spring Open"), 1.25, by=by)
    yield ladders.change_settings(dutch, {"tau": 0.4, "established_games": 5}, by=by)
    yield ladders.change_settings(dutch, {"tiers": [["Reed", 1000], ["Oak", 1700]]}, by=by)
    start = StartingRating(player=who("Quinn"), rating=1750, deviation=90, games=30)
    yield ladders.set_starting_ratings(dutch, [start], by=by)
    upkeep.rename_ladder(on("galaxy"), title="Galaxy league", language="", board="", by=by)
    upkeep.set_archived(dutch, True, by=by)
    upkeep.set_archived(dutch, False, by=by)
    upkeep.appoint_organiser(dutch, other, by=by)
    upkeep.dismiss_organiser(dutch, other, by=by)
    revoke_key(create_key("Old server", [dutch], by=by)[0], by=by)
    mistake = tournaments.create_tournament(dutch, "Mistake", date(2025, 7, 1), by=by)
    tournaments.delete_tournament(mistake, by=by)


def correct_players(by):
    yield players.rename_player(who("Bram Visser"), "Bram de Visser", qualifier="Delft", by=by)
    yield players.add_player_name(who("Eline Kuiper"), "Elly", "alias", by=by)
    yield players.remove_name(find_name("quinn_42"), by=by)
    yield players.move_name(find_name("Corvo"), None, by=by)
    yield players.set_ai(who("Gero Falk"), True, by=by)
    yield void_games_of(who("Rui Teles"), by=by, reason="An engine")
    yield undo(void_games_of(who("Tuva Lie"), on("word-english"), by=by), by=by)
    games = Game.objects.played_by(who("Kit Dale")).order_by("pk").values_list("pk", flat=True)
    namesake = players.add_player("Kit Dale junior", by=by)
    yield players.split_games(who("Kit Dale"), list(games[:3]), namesake, by=by)
    twins = [players.add_player(name, by=by) for name in ("Mo Ash", "Moe Ashe")]
    yield undo(merge_players(*twins, by=by), by=by)
    erase_player(who("Hanne Roth"), by=by)
    yield merge_a_double(by)


def merge_a_double(by):
    """The double has games, a start, an account, a dispute, and rows that move and that clash."""
    ladder, double, real = on("backgammon"), players.add_player("Jost", by=by), who("Joost Brand")
    double.account = Account.objects.create_user("jost")
    double.save()
    record_game(ladder, duel("Jost", "Quinn", 30), by=by)
    start = StartingRating(player=double, rating=1600, games=4)
    ladders.set_starting_ratings(ladder, [start], by=by)
    match = Match(ladder=ladder, player1=double, player2=who("Åse Holm"), origin="table")
    report = Report(match=match, side=1, played_at=NOW - timedelta(hours=20), outcome="side1")
    match = send_played_game(report)
    dispute(match, who("Åse Holm"), match.report.pk, "We never finished.")

    others = [who(name) for name in ("Quinn", "Lars Eide", "Floris Dam")]
    swiss = tournaments.create_tournament(ladder, "June", NOW.date(), format="swiss", by=by)
    tournaments.edit_tournament(swiss, name="June Swiss", rounds=4, by=by)
    tournaments.enter(swiss, [double, real, *others], by=by)
    round_writes.pair_round(swiss, 1, by=by)
    round_writes.unpair_round(swiss, 1, by=by)
    round_writes.set_pairings(swiss, 1, [(double, real), others[:2]], [(others[2], 1)], by=by)
    round_writes.set_pairings(swiss, 2, [(double, others[0]), (others[1], real)], by=by)
    round_writes.record_round(swiss, 3, [], [(double, 0.5)], by=by)
    tournaments.withdraw(swiss, others[2], by=by)
    return merge_players(double, real, by=by, reason="One person")


def import_and_undo(by):
    """Returns the highest ids that the site has used. Their rows are gone."""
    rows = [f"2025-06-{day:02},Gone {day},Quinn,Lost Cup" for day in range(1, 13)]
    change = import_text("backgammon", "\n".join(["date,winner,loser,tournament", *rows]))
    ladders.change_k(cup("Lost Cup"), 2, by=by)
    settle()
    models = {"player": Player, "name": Name, "game": Game}
    used = {key: model.objects.aggregate(pk=Max("pk"))["pk"] for key, model in models.items()}
    undo(change, by=by)
    settle()
    with importing():
        assert not any(models[key].objects.filter(pk=pk).exists() for key, pk in used.items())
    assert not Tournament.objects.filter(name="Lost Cup").exists()
    return used | {"change": latest().pk}


def job_from(address, **fields):
    response = client.post(address, fields)
    assert response.status_code == 302, re.findall(r'class="[^"]*error.*', response.text)
    return Job.objects.get(pk=response.url.split("/")[2])


def finished(job):
    run_job(str(job.pk))
    job.refresh_from_db()
    assert job.state == "done", job.error
    return job


def manage(player, do, page="manage", **fields):
    return job_from(f"/players/{who(player).slug}/{page}/", do=do, **fields)


def propose_everything(change):
    """One preview for each write that can be proposed."""
    search = finished(job_from("/ladders/long/tuning/"))
    settings = on("mafia").settings
    shown = {name: value for name, value in settings.items() if name != "tiers"}
    changed = next(each.name for each in on("mafia").system.all_settings() if each.moves_ratings)
    fields = shown | {f"initial-{name}": value for name, value in shown.items()}
    start = {"start1-player": "Quinn", "start1-rating": 1650, "start1-games": 12}
    games = Game.objects.played_by(who("Teo Lind")).order_by("pk").values_list("pk", flat=True)
    jobs = {
        "k": job_from(f"/tournaments/{cup('Harbour Masters').slug}/k/", k=3),
        "merge": manage("Percy Quill", "merge", to="Oda Sund"),
        "split": manage("Teo Lind", "split", "split", to="Mo Ash", game=list(games[:2])),
        "move": manage(who("Magpie").name, "move", name=find_name("Magpie").pk),
        "void": manage("Femke Maas", "void"),
        "ai": manage("Sindre Kvam", "ai", is_ai="on"),
        "settings": job_from(
            "/ladders/mafia/manage/settings/", **fields | {changed: settings[changed] + 1}
        ),
        "starts": job_from("/ladders/backgammon/manage/starts/", **start),
        "tuning": job_from(f"/ladders/long/tuning/{search.pk}/"),
        "undo": job_from(change.get_absolute_url()),
    }
    return {kind: f"/previews/{finished(job).pk}/" for kind, job in jobs.items()}


def leave_jobs(by):
    preview = manage("Xan", "void")
    search = job_from("/ladders/word-english/tuning/")
    assert "Refresh" in client.get("/ladders/long/accuracy/")
    uploads.QUICK_GAMES = -1
    sheet = b"date,winner,loser\n2025-06-10,Ulf,Vik\n"
    reading = job_from("/ladders/later/import/", file=SimpleUploadedFile("read.csv", sheet))
    upload = uploads.keep_upload(on("later"), by, "import.csv", [sheet])
    storing = uploads.start_import(upload, Answers())
    assert Job.objects.filter(state="waiting").count() == 5
    return {
        "preview": f"/previews/{preview.pk}/",
        "tuning": search.get_absolute_url(),
        "accuracy": "/ladders/long/accuracy/",
        "uploads": [reading.get_absolute_url(), storing.get_absolute_url()],
    }


def listing(address, fields):
    def value(row, field):
        for key in field.split("."):
            row = row[key]
        return row

    reply = client.get(f"/api/v1/{address}").json()
    assert not reply.get("next"), address
    rows = [[value(row, field) for field in fields] for row in reply["results"]]
    return {"address": address, "fields": fields, "rows": rows}


def listings():
    """Only what does not change as time passes."""
    settle()
    found = []
    for ladder in Ladder.objects.exclude(slug="later"):
        found.append(listing(f"ladders/{ladder.slug}/leaderboard/?idle=true&limit=100", STANDING))
    for each in Tournament.objects.all():
        found.append(listing(f"tournaments/{each.slug}/table/?limit=100", TABLE_ROW))
        found.append(listing(f"tournaments/{each.slug}/boards/?limit=100", BOARD))
    return found


def title(address):
    return unescape(re.search(r"<h1>(.*?)</h1>", client.get(address).text)[1])


def keep(name, content):
    (OUT / f"{name}.xz").write_bytes(lzma.compress(content, preset=9 | lzma.PRESET_EXTREME))


def keep_files():
    shutil.rmtree(OUT, ignore_errors=True)
    shutil.copytree(DATA / "uploads", OUT / "uploads")
    for command, name in [("backup", "backup"), ("export_site", "export")]:
        run(command, DATA / name)
        keep(name, (DATA / name).read_bytes())
    if connection.vendor == "sqlite":
        connection.close()
        keep("database", (DATA / "laureate.sqlite3").read_bytes())


def main():
    seed()
    by, password = Account.objects.get(username="admin"), (DATA / "demo_password").read_text()
    client.force_login(by)
    for sheet in sorted((HERE / "sheets").iterdir()):
        run("import_results", sheet, ladder=sheet.stem)
    imported = import_text("word-dutch", "date,winner,loser\n2025-05-02,Zeno Park,Quinn\n")
    undoable = [imported, *correct_games(by), *correct_ladders(by), *correct_players(by)]
    to_preview = ladders.change_k(cup("Doubling Cube Cup"), 2, by=by)

    secret = create_key("Game server", list(Ladder.objects.all()), by=by)[1]
    seats = [{"player": "Quinn", "side": 1}, {"player": "Ulf", "side": 2}]
    body = {"ladder": "backgammon", "outcome": "side1", "seats": seats}
    headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": "once"}
    reply = client.post("/api/v1/games/", body, "application/json", headers=headers).json()

    used = import_and_undo(by)
    previews, waiting = propose_everything(to_preview), leave_jobs(by)
    for number, job in enumerate(Job.objects.order_by("created_at")):
        Job.objects.filter(pk=job.pk).update(created_at=NEVER + timedelta(seconds=number))
    Match.objects.exclude(due_at=None).update(due_at=NEVER)
    StoredReply.objects.update(made_at=NEVER)
    Upload.objects.update(touched_at=NEVER)
    assert set(Change.objects.values_list("action", flat=True)) == set(TITLES)
    assert {change.action for change in undoable} == set(UNDOERS)

    rules = [f"/ladders/{ladder.slug}/rules/" for ladder in Ladder.objects.all()]
    log = {change.get_absolute_url(): change for change in Change.objects.order_by("pk")}
    expected = {
        "login": {"login": "admin", "password": password},
        "key": secret,
        "retry": {"key": "once", "body": body, "id": reply["id"]},
        "used_ids": used,
        "listings": listings(),
        "titles": {address: title(address) for address in [*rules, *log]},
        "words": {
            "/desk/disputes/": ["Quinn", "Joost Brand"],
            "/desk/requests/": ["Quicksilver"],
            **{
                address: [str(value) for each in differences for value in (each.before, each.after)]
                for address, change in log.items()
                if (differences := list(differences_of(change)))
            },
        },
        "waiting": waiting,
        "previews": previews,
        "undoable": [change.get_absolute_url() for change in reversed(undoable)],
    }
    keep_files()

    # What this version makes of the previews and the undoing, for later ones to match.
    finished(Job.objects.get(pk=waiting["preview"].split("/")[2]))
    for address in [*previews.values(), waiting["preview"]]:
        assert client.post(address).status_code == 302, address
    for change in reversed(undoable):
        undo(Change.objects.get(pk=change.pk), by=by)
    expected["listings_afterwards"] = listings()
    expected["words_afterwards"] = {"/desk/disputes/": ["Jost"]}
    lines = (f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in expected.items())
    (OUT / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


with time_machine.travel(NOW):
    main()
