"""The rest of what users wait for, on the large league."""

from datetime import timedelta
from itertools import count

from django.core.handlers.wsgi import WSGIHandler
from django.utils import timezone

from benchmarks.timing import median_of, seconds
from benchmarks.visiting import as_organiser, factory, send
from core.jobs import run_job, start_job
from core.models import Job
from desk.merging import merge_players
from ladder.actions.ladders import create_ladder
from ladder.actions.previews import Proposal
from ladder.models import Ladder, Seat
from ladder.replay.scheduling import catch_up, recalculate
from matchmaking.models import QueueEntry
from matchmaking.pairing import pair_queue
from players.models import Account, Player

RUNS = 5
QUEUE = 2000


def waits() -> dict[str, float]:
    site, organiser, ladder = WSGIHandler(), as_organiser(), Ladder.objects.get(slug="duel")
    days = (timezone.localdate() - timedelta(days=100 * n) for n in count(1))
    recalculate(ladder)  # As in a warm worker.

    def get(address: str) -> int:
        return send(site, factory.get(address, headers=organiser))

    return {
        "Leaderboard as of a date": median_of(
            RUNS, lambda: get(f"/ladders/duel/?as_of={next(days)}")
        ),
        "Search": median_of(RUNS, lambda: get("/players/?q=yer 123")),
        "Picker": median_of(RUNS, lambda: get("/names/?q=yer 123")),
        "Both rivals' graph": median_of(
            RUNS, lambda: get("/rivalries/player-0/player-1/graph.json?ladder=duel")
        ),
        "Leaderboard as CSV": median_of(RUNS, lambda: get("/ladders/duel/leaderboard.csv")),
        "Preview of a setting": seconds(lambda: _preview(ladder)),
        "Merging the busiest player, and rating": _merge(ladder),
        f"Pairing a queue of {QUEUE:,}": _queue(ladder),
        f"Making teams of five from a queue of {QUEUE:,}": _queue(
            create_ladder("fives", "teams", settings={"queue_team_size": 5}, by=None)
        ),
    }


def _preview(ladder: Ladder) -> None:
    values = {"ladder": ladder.pk, "settings": {"tau": 0.6}}
    proposal = Proposal("ladder.settings", values, [ladder.pk], "/")
    job = start_job("preview", "Preview", owner=Account.objects.get(), **vars(proposal))
    run_job(str(job.pk))
    assert Job.objects.get(pk=job.pk).state == Job.State.DONE


def _merge(ladder: Ladder) -> float:
    busiest = Player.objects.get(slug="player-0")
    met = Seat.objects.filter(game__in=busiest.seats.values("game")).values("player")
    stranger = Player.objects.exclude(pk__in=met)[0]

    def merge() -> None:
        merge_players(busiest, stranger, by=None)
        catch_up(ladder.pk)

    return seconds(merge)


def _queue(ladder: Ladder) -> float:
    now = timezone.now()
    QueueEntry.objects.all().delete()
    QueueEntry.objects.bulk_create(
        QueueEntry(ladder=ladder, player=player, joined_at=now, heard_at=now, rating=0, deviation=0)
        for player in Player.objects.current()[:QUEUE]
    )
    return seconds(lambda: pair_queue(ladder))
