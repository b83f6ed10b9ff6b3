"""`import_results` against Django's `bulk_create` into the same tables."""

import csv
import time
from datetime import UTC, datetime, timedelta
from io import StringIO
from random import Random

from django.conf import settings
from django.core.management import call_command
from django.db import transaction

from benchmarks.leagues import League, enrol
from benchmarks.timing import peak_megabytes, seconds
from ladder.actions.ladders import create_ladder
from ladder.models import Game, Ladder, Seat

BATCH = 5000
FILE = "league.csv"
ROUNDS, BOARDS, DAYS = 10, 20, 5 * 365


def write_file(games: int, players: int, seed: int) -> None:
    league, end = (
        League.simulate("duel", games, players, seed),
        datetime.now(UTC) - timedelta(days=1),
    )
    results = {1: "1-0", 0: "0-1", 0.5: "draw"}
    with (settings.DATA_DIR / FILE).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["played_at", "player1", "player2", "result"])
        for (one, other), score, ago in zip(
            league.lineups.tolist(), league.scores.tolist(), league.seconds.tolist(), strict=True
        ):
            played_at = f"{end - timedelta(seconds=ago):%Y-%m-%d %H:%M:%S}"
            writer.writerow([played_at, f"Player {one}", f"Player {other}", results[score]])


def write_scored_file(games: int, players: int, seed: int) -> None:
    """Tournaments of a day each, with scores as varied as Scrabble's."""
    random, today = Random(seed), datetime.now(UTC).date()
    tournaments = games // (ROUNDS * BOARDS)
    with (settings.DATA_DIR / FILE).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["date", "tournament", "round", "player1", "player2", "score1", "score2"])
        for number in range(tournaments):
            day = today - timedelta(days=1 + DAYS * (tournaments - number) // tournaments)
            entrants = [f"Player {each}" for each in random.sample(range(players), 2 * BOARDS)]
            for round in range(1, ROUNDS + 1):
                random.shuffle(entrants)
                for pair in zip(entrants[:BOARDS], entrants[BOARDS:], strict=True):
                    scores = random.randint(200, 600), random.randint(200, 600)
                    writer.writerow([day, f"Open {number}", round, *pair, *scores])


def import_file() -> dict[str, float]:
    """The second time, it finds nothing new."""
    ladder = Ladder.objects.first() or create_ladder("duel", "duel", by=None)
    quiet = {"stdout": StringIO(), "stderr": StringIO()}
    taken = seconds(
        lambda: call_command("import_results", settings.DATA_DIR / FILE, ladder="duel", **quiet)
    )
    ladder.refresh_from_db()
    return {"rate": ladder.game_count / taken, "seconds": taken, "megabytes": peak_megabytes()}


def bulk_create_rate(games: int, players: int, seed: int) -> float:
    """Times making the instances, inserting and committing, but no parsing, checks or rating."""
    league, names = League.simulate("duel", games, players, seed), enrol(players)
    ladder, taken = create_ladder("duel", "duel", by=None), 0.0
    with transaction.atomic():
        for start in range(0, games, BATCH):
            drafts = list(league.drafts(names, start, start + BATCH))

            def insert() -> None:
                stored = Game.objects.bulk_create(
                    Game(
                        ladder=ladder, played_at=d.played_at, sequence=n, outcome=d.outcome, first=1
                    )
                    for n, d in enumerate(drafts, start)  # noqa: B023
                )
                Seat.objects.bulk_create(
                    (
                        Seat(
                            game=game,
                            player_id=seat.player_id,
                            name_id=seat.name_id,
                            side=seat.side,
                        )
                        for game, draft in zip(stored, drafts, strict=True)  # noqa: B023
                        for seat in draft.seats
                    ),
                    batch_size=BATCH,
                )

            taken += seconds(insert)
        inserted_at = time.perf_counter()
    return games / (taken + time.perf_counter() - inserted_at)
