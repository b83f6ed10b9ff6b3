"""A tournament as FIDE's Tournament Report File, in its version of 2016."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from desk.exports.game_blocks import Cells, games_with_seats
from desk.exports.people import People
from players.models import Name
from tournaments.tables import Table

NAME_WIDTH, FIRST_ROUND = 33, 91
LARGEST_NUMBER, MOST_ROUNDS = 9999, 99
# For a win, a draw and a loss, by why the game is not rated.
CODES = {"": "1=0", "forfeit": "+--"}
UNRATED_CODES = "WDL"
BYE_CODES = {1: "F", 0.5: "H", 0: "Z"}
ALLOCATED_BYE = "U"


def fits_trf(table: Table) -> bool:
    """TRF has a column for each round, with room for one game of each player."""
    results = table.results
    return (
        table.ladder.kind.two_player
        and not table.tournament.rules.is_divided
        and results.last_round <= MOST_ROUNDS
        and len(table) <= LARGEST_NUMBER
        and results.round.min(initial=1) > 0
        and len(results.seated) == len(results.player)
    )


def trf_pieces(table: Table) -> Iterator[str]:
    for line in _lines(table):
        yield f"{line.rstrip()}\r\n"


def _lines(table: Table) -> Iterator[str]:
    tournament, rows = table.tournament, list(table)
    rounds = range(1, table.results.last_round + 1)
    numbers = {row.player.pk: number for number, row in enumerate(rows, 1)}
    mains = Name.objects.filter(player__in=numbers, kind=Name.Kind.MAIN)
    name_ids, people = dict(mains.values_list("player", "pk")), People(table.ladder)
    people.learn(set(name_ids.values()))

    cells: dict[tuple[int, int], str] = defaultdict(lambda: " " * 8)
    days: dict[int, str] = {}
    excused = set(tournament.byes.filter(is_excused=True).values_list("round", "player"))
    for key, points in table.counted_byes.items():
        code = ALLOCATED_BYE if points == 1 and key not in excused else BYE_CODES[points]
        cells[key] = f"0000 - {code}"
    for game, seats in games_with_seats(table.ladder, tournament.games.all()):
        days.setdefault(game["round"], f"{datetime.fromisoformat(game['played_at']):%y/%m/%d}")
        for own, other in (seats, seats[::-1]):
            opponent = numbers[other["player_id"]]
            cells[game["round"], own["player_id"]] = f"{opponent:4} {_played(game, own['side'])}"

    yield f"012 {tournament.name}"
    yield f"042 {tournament.starts_on:%Y/%m/%d}"
    yield f"052 {tournament.ends_on:%Y/%m/%d}"
    yield f"062 {len(rows)}"
    yield f"092 Individual: {tournament.rules.label}" if tournament.rules.is_paired else "092"
    yield "132".ljust(FIRST_ROUND) + "  ".join(days.get(round, "").ljust(8) for round in rounds)
    names = _fitted(
        [people.players.get(name_ids.get(row.player.pk), str(row.player)) for row in rows]
    )
    for number, (row, name) in enumerate(zip(rows, names, strict=True), 1):
        # Sex, title, FIDE's rating, federation, FIDE's id and birthday stay empty.
        start = f"001 {number:4}      {name}".ljust(80) + f"{row.points:4.1f} {row.place:4}  "
        yield start + "  ".join(cells[round, row.player.pk] for round in rounds)


def _fitted(names: list[str]) -> list[str]:
    """Those that would be alike once they are cut end in their numbers."""
    counts = Counter(name[:NAME_WIDTH] for name in names)
    return [
        name[:NAME_WIDTH] if counts[name[:NAME_WIDTH]] == 1 else f"{name[: NAME_WIDTH - 6]} #{n}"
        for n, name in enumerate(names, 1)
    ]


def _played(game: Cells, side: int) -> str:
    colour = "-" if not game["first"] else "w" if game["first"] == side else "b"
    fared = 1 if game["result"] == "draw" else 0 if game["result"] == f"side{side}" else 2
    return f"{colour} {CODES.get(game['unrated'], UNRATED_CODES)[fared]}"
