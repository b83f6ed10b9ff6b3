"""From the tournament names in a file to tournaments, one for each edition."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import chain
from operator import attrgetter

from core.arrays import Ints
from desk.imports.cells.values import FIRST_KNOCKOUT_RANK
from desk.imports.parsing.byes import ImportedBye
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.days import Days
from desk.imports.planning.digests import stated_k
from desk.imports.planning.tournaments.imported_before import ImportedBefore
from desk.imports.planning.tournaments.rounds import ByDay, Rounds, runs_of
from ladder.models import BaseTournament, Ladder
from players.spelling import name_key
from tournaments.editions import distance
from tournaments.joining import TournamentSplit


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
    new_k: float | None = None  # For a stored one, if the sheet has changed that of all its games.
    has_stages: bool = False
    shift: int = 0  # What is yet to be added to its rows' rounds.


def find_editions(
    ladder: Ladder, rows: Sequence[ImportedGame], days: Days, times: Ints, before: ImportedBefore
) -> list[Edition]:
    """Also moves a K that an edition's rows agree on from those rows to the edition.

    A row has a `tournament_id` if an earlier import has put its game in one.
    """
    key, date_of = cache(name_key), cache(days.date_of)
    by_name: dict[tuple[str, float | None, date | None], ByDay] = defaultdict(dict)
    for row, day in zip(rows, days.numbers(times).data, strict=True):
        if row.tournament:
            by_day = by_name[key(row.tournament), row.tournament_k, row.tournament_starts_on]
            by_day.setdefault(date_of(day), []).append(row)
        elif row.k is None:
            row.k = row.tournament_k
    stored = ladder.tournaments.order_by("starts_on", "pk").in_bulk() if by_name else {}
    namesakes = defaultdict(list)
    for tournament in stored.values():
        namesakes[key(tournament.name)].append(tournament)

    splits = ladder.changes.filter(action=TournamentSplit.action)
    split_off = {*splits.values_list("details__other", flat=True)} if stored else set()
    editions: list[Edition] = []
    for (name, _k, starts_on), by_day in by_name.items():
        free = namesakes[name]
        for run in [by_day] if starts_on else runs_of(by_day):
            homes = _homes(run, stored)
            # Any other home is only where somebody has moved a game to.
            own = [home for home in homes if home in namesakes[name]] or homes[:1]
            own += [home for home in homes if home.pk in split_off and home not in own]
            near = own or _near(run, free, starts_on)
            editions += _split(run, near, starts_on)
            free = [each for each in free if each not in near or each.ends_on > max(run)]
    for edition in editions:
        _settle_k(edition, before)
        _number_stages(edition)
        if before.round_shifts:
            _follow_numbering(edition, before.round_shifts)
    return sorted(editions, key=lambda edition: edition.starts_on)


def _homes(run: ByDay, stored: dict[int, BaseTournament]) -> list[BaseTournament]:
    """Where the site has these rows' games, be it renamed, joined or split. Most games first."""
    counts = Counter(map(attrgetter("tournament_id"), chain(*run.values())))
    return [stored[pk] for pk, _count in counts.most_common() if pk in stored]


def _near(
    run: ByDay, namesakes: list[BaseTournament], starts_on: date | None
) -> list[BaseTournament]:
    """The stored tournaments that these new rows belong to."""
    first, last = min(run), max(run)
    during = [each for each in namesakes if not distance(each, first, last)]
    if starts_on:
        return [each for each in namesakes if each.starts_on == starts_on]
    if during or not namesakes:
        return during
    nearest = min(namesakes, key=lambda each: distance(each, first, last))
    rounds = [Rounds.stored(nearest), Rounds.of(row for rows in run.values() for row in rows)]
    earlier, later = rounds if nearest.ends_on < first else rounds[::-1]
    return [nearest] if earlier.go_on_with(later, distance(nearest, first, last)) else []


def _split(run: ByDay, near: list[BaseTournament], starts_on: date | None) -> Iterable[Edition]:
    """A run of days is one edition, unless the site already has several."""
    editions: dict[BaseTournament | None, Edition] = {}
    for day in sorted(run):
        for tournament, rows in _shared_out(run[day], day, near).items():
            edition = Edition(rows[0].tournament, min(day, starts_on or day), day, tournament)
            edition = editions.setdefault(tournament, edition)
            edition.ends_on = day
            edition.rows += rows
    return editions.values()


def _shared_out(
    rows: list[ImportedGame], day: date, near: list[BaseTournament]
) -> dict[BaseTournament | None, list[ImportedGame]]:
    """A day's rows go to the nearest tournament, or where the site has others of their round."""
    tournament = min(near, key=lambda each: distance(each, day, day), default=None)
    if len(near) < 2:
        return {tournament: rows}
    by_id: dict[int | None, BaseTournament] = {each.pk: each for each in near}
    homes = {row.round: by_id[row.tournament_id] for row in rows if row.tournament_id in by_id}
    shares = defaultdict(list)
    for row in rows:  # A new round follows the row above.
        tournament = by_id.get(row.tournament_id) or homes.get(row.round, tournament)
        shares[tournament].append(row)
    return {**shares}


def _settle_k(edition: Edition, before: ImportedBefore) -> None:
    stated, own = edition.rows[0].tournament_k, {row.k for row in edition.rows}
    agreed = next(iter(own)) if len(own) == 1 else None
    choices = (edition.stored.k if edition.stored else None, stated, agreed, 1)
    edition.k = next(k for k in choices if k is not None)
    pk = edition.stored.pk if edition.stored else 0
    usual = before.usual_k.get(pk)
    if pk in before.with_new_k and len(own) == 1:
        usual = stated_k(edition.rows[0])
        edition.new_k = None if usual == edition.k else usual
    if usual is not None:  # Rows that say so follow the tournament, whatever its K is by now.
        for row in edition.rows:
            is_own = stated is not None and row.k is not None
            row.k = None if stated_k(row) == usual and not is_own else stated_k(row)
        return
    for row in edition.rows if own != {None} or stated not in (None, edition.k) else ():
        if stated is None and row.k == edition.k and (edition.stored or agreed is not None):
            row.k = None
        elif row.k is None and stated not in (None, edition.k):
            row.k = stated


def number_as_on_site(editions: Sequence[Edition]) -> None:
    for edition in editions:
        for row in edition.rows if edition.shift else ():
            row.round = row.round and max(row.round + edition.shift, 0)


def _follow_numbering(edition: Edition, shifts: dict[int, int]) -> None:
    """If all its stored rounds were numbered on or back alike, as by a join, new rows are too."""
    found = [shifts.get(id(row), 0) for row in edition.rows if row.tournament_id]
    if len(found) > 1 and len({*found}) == 1:
        edition.shift = found[0]


def _number_stages(edition: Edition) -> None:
    """Quarter-finals, semi-finals and finals become the rounds after the numbered ones."""
    rows = edition.rows
    staged = [row for row in rows if row.rank >= FIRST_KNOCKOUT_RANK and row.round is None]
    if staged:
        edition.has_stages = True
        stages = sorted({row.rank for row in staged})
        last = max(row.round or 0 for row in rows)
        for row in staged:
            row.round = last + 1 + stages.index(row.rank)
