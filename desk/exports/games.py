"""A ladder's record, under the column names that an import reads back."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from desk.exports.game_blocks import (
    FIRST_DAY,
    Block,
    Cells,
    Columns,
    blocks_of,
    converted,
    field_names,
    picked,
)
from desk.exports.people import People
from desk.exports.writers import ByColumn, Export, Stretch
from desk.imports.parsing.parts import Part
from ladder.models import Game, Ladder, Season, Seat
from ladder.scopes import Scope
from players.models import Name
from tournaments.models import Bye, Tournament

CLOSING_COLUMNS = ["rated", "unrated", "k", "tournament", "tournament_k", "round", "external_id"]
BYE_RESULTS = {1: "side1", 0.5: "draw", 0: "side2"}
SETUP = "tournament_setup"


def _exported(ladder: Ladder, season: Season | None) -> QuerySet[Game]:
    return Scope(ladder, season).games() if season else ladder.games.filter(is_void=False)


def has_more_rows_than(ladder: Ladder, limit: int, season: Season | None = None) -> bool:
    if ladder.game_count > limit and not season:
        return True
    games = _exported(ladder, season)
    rows = games if ladder.kind.two_player else Seat.objects.filter(game__in=games)
    return rows.order_by()[limit:].exists()


def games_export(ladder: Ladder, season: Season | None = None) -> Export:
    """In rating order: a row for each game between two players, and otherwise for each seat."""
    kind = ladder.kind
    of_game = field_names(kind, kind.game_fields)
    of_seat = ["character", "ai"]
    for name in field_names(kind, kind.seat_fields):
        of_seat += ["handover", "handover_character"] if name == "handover_name_id" else [name]

    if kind.two_player:
        paired = [f"{column}{side}" for column in of_seat for side in (1, 2)]
        columns = ["played_at", "player1", "player2", "result", *of_game, *paired]
    else:
        side = [] if kind.part else ["side"]
        result = ["result"] if kind.two_sided else []
        columns = ["game", "played_at", *of_game, "player", *side, *of_seat, *result]
    columns += CLOSING_COLUMNS
    columns += [FIRST_DAY] if ladder.tournaments.exists() else []
    setups = _setups(ladder)
    columns += [SETUP] if setups else []
    return Export("Games", columns, ByColumn(_stretches(ladder, season, columns, setups)))


def _setups(ladder: Ladder) -> dict[int, str]:
    """By id, for the tournaments that are more than a name with games."""
    tournaments = Tournament.objects.filter(ladder=ladder).select_related("parent")
    return {each.pk: cell for each in tournaments if (cell := Part.of(each).as_cell())}


def _stretches(
    ladder: Ladder, season: Season | None, columns: list[str], setups: dict[int, str]
) -> Iterator[Stretch]:
    games, is_paired = _exported(ladder, season), ladder.kind.two_player
    for block in blocks_of(ladder, games) if is_paired else blocks_of(ladder, games, "id"):
        block.games[SETUP] = converted(block.games["tournament_id"], setups.get)
        cells = _row_for_each_game(block, columns) if is_paired else _row_for_each_seat(block)
        yield [cells[name] for name in columns]
    if is_paired and (byes := _bye_rows(ladder, season)):
        yield [[bye.get(name) for bye in byes] for name in columns]


def _row_for_each_game(block: Block, columns: list[str]) -> Columns:
    order = block.seat_order("side")
    sides = {"1": order[0::2], "2": order[1::2]}
    paired = [name for name in columns if name[-1] in sides]
    return block.games | {name: picked(block.seats[name[:-1]], sides[name[-1]]) for name in paired}


def _row_for_each_seat(block: Block) -> Columns:
    order = block.seat_order("id")
    games = {name: picked(column, block.owners[order]) for name, column in block.games.items()}
    return games | {name: picked(column, order) for name, column in block.seats.items()}


def _bye_rows(ladder: Ladder, season: Season | None) -> list[Cells]:
    tournaments = Tournament.objects.filter(ladder=ladder)
    if season:
        tournaments = tournaments.filter(pk__in=_exported(ladder, season).values("tournament"))
    return [
        {
            "played_at": timezone.localtime(bye.played_at).isoformat(" "),
            "player1": bye.player,
            "player2": "BYE",
            "result": BYE_RESULTS[bye.points],
            "tournament": bye.tournament.name,
            "tournament_k": bye.tournament.k,
            "round": bye.round,
        }
        for bye in byes_in(ladder, tournaments)
    ]


class ExportedBye(NamedTuple):
    tournament: Tournament
    round: int
    played_at: datetime  # When its round began.
    player: str | None
    points: float


def byes_in(ladder: Ladder, tournaments: QuerySet[Tournament]) -> Iterator[ExportedBye]:
    """Those whose rounds have games."""
    same = {"tournament": OuterRef("tournament"), "round": OuterRef("round"), "is_void": False}
    times = Game.objects.filter(**same).order_by("played_at").values("played_at")
    byes = Bye.objects.filter(tournament__in=tournaments, player__names__kind=Name.Kind.MAIN)
    dated = byes.annotate(at=Subquery(times[:1]), name_id=F("player__names")).exclude(at=None)
    found = list(dated.select_related("tournament").order_by("tournament", "round", "pk"))
    people = People(ladder)
    people.learn({bye.name_id for bye in found})
    for bye in found:
        points = bye.tournament.rules.bye_worth(bye.points)
        yield ExportedBye(bye.tournament, bye.round, bye.at, people.players[bye.name_id], points)


def starts_export(ladder: Ladder) -> Export:
    starts = ladder.starts.filter(player__names__kind=Name.Kind.MAIN).order_by("-rating", "pk")
    columns = ["rating", *(["deviation"] if ladder.formula.has_deviation else []), "games"]
    rows, people = list(starts.values_list("player__names", *columns)), People(ladder)
    people.learn({name_id for name_id, *_ in rows})
    cells = ([people.players[name_id], *rest] for name_id, *rest in rows)
    return Export("Starting ratings", ["player", *columns], cells)
