"""The three busiest pages in each language, drawn afresh after a game, against English."""

import statistics
from functools import partial

from benchmarks.clients import BROWSER
from benchmarks.parts.reading import GAME, PAGES, RUNS
from benchmarks.parts.writing import Keys
from benchmarks.serving import connect, get, post_game
from benchmarks.sites import Run
from benchmarks.table import compare
from benchmarks.timing import seconds

LANGUAGES = ["en-gb", "de", "nb", "nl", "pt-br", "ru"]


def report(run: Run) -> None:
    bot = Keys.of(run.small).bot
    with run.small.up() as server:
        connection = connect(server.port)

        def all_pages(language: str) -> float:
            post_game(connection, GAME, bot)
            headers = BROWSER | {"Accept-Language": language}
            return sum(seconds(partial(get, connection, page, headers)) for page in PAGES.values())

        rounds = [list(map(all_pages, LANGUAGES)) for _ in range(RUNS)]
    english, *others = map(statistics.median, zip(*rounds, strict=True))
    for language, taken in zip(LANGUAGES[1:], others, strict=True):
        compare(f"Three pages in `{language}` ÷ in English", taken, english, most=1.1)
