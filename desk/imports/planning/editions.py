"""From the tournament names in a file to tournaments, one for each edition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache

from core.arrays import Ints
from desk.imports.cells.values import FIRST_KNOCKOUT_RANK
from desk.imports.parsing.byes import ImportedBye
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.days import Days
from ladder.models import BaseTournament, Ladder
from players.spelling import name_key
from tournaments.editions import LONGEST_BREAK, distance


@dataclass
class Edition:
    name: str
    starts_on: date
    ends_on: date
    stored: BaseTournament | None = None
    k: float = 1
    rows: list[ImportedGame] = field(default_factory=list)
    byes: list[ImportedBye] = field(default_factory=list)  # Those that are new.
    label: str = ""  # Tells it from the file's other editions.


def find_editions(
    ladder: Ladder, rows: Sequence[ImportedGame], days: Days, times: Ints
) -> list[Edition]:
    """Also moves a K that an edition's rows agree on from those rows to the edition."""
    key, date_of = cache(name_key), cache(days.date_of)
    by_name: dict[tuple[str, float | None], dict[date, list[ImportedGame]]] = defaultdict(dict)
    for row, day in zip(rows, days.numbers(times).tolist(), strict=True):
        if row.tournament:
            by_day = by_name[key(row.tournament), row.tournament_k]
            by_day.setdefault(date_of(day), []).append(row)
        elif row.k is None:
            row.k = row.tournament_k
    stored = defaultdict(list)
    for tournament in ladder.tournaments.order_by("starts_on", "pk") if by_name else ():
        stored[key(tournament.name)].append(tournament)

    editions: list[Edition] = []
    for (name, _k), by_day in by_name.items():
        editions += _split(by_day, stored[name])
    for edition in editions:
        _settle_k(edition)
        _number_stages(edition.rows)
    return sorted(editions, key=lambda edition: edition.starts_on)


def _split(
    by_day: dict[date, list[ImportedGame]], stored: list[BaseTournament]
) -> Iterator[Edition]:
    """A run of days without a long break is one edition, unless the site already has several."""
    runs: list[list[date]] = []
    for day in sorted(by_day):
        if not runs or day - runs[-1][-1] > LONGEST_BREAK:
            runs.append([])
        runs[-1].append(day)
    for run in runs:
        near = [each for each in stored if distance(each, run[0], run[-1]) <= LONGEST_BREAK]
        editions: dict[BaseTournament | None, Edition] = {}
        for day in run:
            tournament = min(near, key=lambda each: distance(each, day, day), default=None)
            name = by_day[day][0].tournament
            edition = editions.setdefault(tournament, Edition(name, day, day, tournament))
            edition.ends_on = day
            edition.rows += by_day[day]
        yield from editions.values()


def _settle_k(edition: Edition) -> None:
    stated, own = edition.rows[0].tournament_k, {row.k for row in edition.rows}
    agreed = next(iter(own)) if len(own) == 1 else None
    choices = (edition.stored.k if edition.stored else None, stated, agreed, 1)
    edition.k = next(k for k in choices if k is not None)
    for row in edition.rows if own != {None} or stated not in (None, edition.k) else ():
        if stated is None and row.k == edition.k and (edition.stored or agreed is not None):
            row.k = None
        elif row.k is None and stated not in (None, edition.k):
            row.k = stated


def _number_stages(rows: list[ImportedGame]) -> None:
    """Quarter-finals, semi-finals and finals become the rounds after the numbered ones."""
    staged = [row for row in rows if row.rank >= FIRST_KNOCKOUT_RANK and row.round is None]
    if staged:
        stages = sorted({row.rank for row in staged})
        last = max(row.round or 0 for row in rows)
        for row in staged:
            row.round = last + 1 + stages.index(row.rank)
