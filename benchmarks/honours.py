"""What the worker spends on honours and records, which no write and no page waits for."""

from benchmarks import pages
from benchmarks.timing import best_of, seconds
from desk.honours.models import RecordBook
from desk.honours.refreshing import forget_honours, refresh_honours
from tournaments.models import Tournament

RUNS = 3


def refreshes() -> dict[str, float]:
    record = pages.recorders()["API"]

    def records_afresh() -> None:
        RecordBook.objects.all().delete()
        refresh_honours()

    def after_a_game() -> float:
        record()
        return seconds(refresh_honours)

    forget_honours()
    return {
        f"Places in {Tournament.objects.count()} tournaments": seconds(refresh_honours),
        "Records from the first game": best_of(RUNS, records_afresh),
        "Honours after a new game": min(after_a_game() for _ in range(RUNS)),
    }
