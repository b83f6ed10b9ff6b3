"""The pages that show honours, and what the worker spends on them, on a league with seasons."""

from benchmarks import pages
from benchmarks.seasons import past_season
from benchmarks.timing import best_of, seconds
from desk.honours.models import RecordBook
from desk.honours.refreshing import forget_honours, refresh_honours
from desk.tasks import sweep_honours
from tournaments.models import Tournament

RUNS = 3


def reads() -> dict[str, float]:
    """Player 0 is the busiest."""
    sweep_honours()
    addresses = {
        "Profile": "/players/player-0/",
        "A player's honours": "/players/player-0/honours/",
        "Season in review": f"/players/player-0/seasons/duel/{past_season()}/",
        "Roll of honour": "/ladders/duel/honours/",
        "API roll of honour": "/api/v1/ladders/duel/honours/",
        "API records": "/api/v1/ladders/duel/records/",
    }
    times = pages.in_turns(addresses)
    again = {f"{name} after a new game": addresses[name] for name in ("Profile", "Roll of honour")}
    return times | pages.after_a_game(again)


def refreshes() -> dict[str, float]:
    """No write and no page waits for these."""
    record = pages.recorders()["API"]

    def records_afresh() -> None:
        RecordBook.objects.all().delete()
        refresh_honours()

    def after_a_game() -> float:
        record()
        return seconds(sweep_honours)

    forget_honours()
    return {
        f"Worker: places in {Tournament.objects.count()} tournaments": seconds(refresh_honours),
        "Worker: records from the first game": best_of(RUNS, records_afresh),
        "Worker: honours after a new game": min(after_a_game() for _ in range(RUNS)),
        "Worker: honours when nothing has changed": best_of(RUNS, sweep_honours),
    }
