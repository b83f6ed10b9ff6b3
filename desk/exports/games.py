"""A ladder's record, under the column names that an import reads back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from core.bulk import id_list
from desk.exports.writers import Cell, Export
from desk.imports.cells.values import NOTHING, is_placeholder
from desk.imports.cells.words import INCIDENTS
from desk.imports.parsing.parts import Part
from ladder.actions.ladder_names import LadderNames
from ladder.kinds import TIMES
from ladder.kinds.base import Kind
from ladder.kinds.fields import Field
from ladder.kinds.mafia import Mafia
from ladder.models import Game, Ladder, Season, Seat
from ladder.scopes import Scope
from players.lookup import qualified, unambiguous
from players.models import Name
from tournaments.models import Bye, Tournament

GAMES_AT_ONCE = 1000
COMMON_FIELDS = ["played_at", "unrated", "k", "round", "external_id"]
CLOSING_COLUMNS = ["rated", "unrated", "k", "tournament", "tournament_k", "round", "external_id"]
BYE_RESULTS = {1: "side1", 0.5: "draw", 0: "side2"}
FIRST_DAY = "tournament_starts_on"  # It keeps tournaments of one name apart.
SETUP = "tournament_setup"

Cells = dict[str, Any]


class Person(NamedTuple):
    player: str | None = None  # Spelled so that it fits no namesake.
    character: str | None = None
    ai: str | None = None


class People(dict[int | None, Person]):
    """How an export spells each name, by its id. None stands for nobody."""

    def __init__(self, ladder: Ladder) -> None:
        super().__init__({None: Person()})
        self.match = LadderNames(ladder).match

    def learn(self, name_ids: set[int | None]) -> None:
        if not (unknown := [pk for pk in name_ids if pk and pk not in self]):
            return
        names = list(Name.objects.filter(pk__in=id_list(unknown)).select_related("player"))
        mains = [Name(player=n.player, kind=Name.Kind.MAIN, text=n.player.name) for n in names]
        for name, main, text in zip(names, mains, unambiguous(mains, self.match), strict=True):
            # A name such as Bye would be read as the lack of an opponent.
            is_nobody = INCIDENTS(text) in ("bye", "forfeit") or is_placeholder(text)
            is_unclear = name.player.qualifier or (is_nobody and text not in NOTHING)
            self[name.pk] = Person(
                qualified(main) if is_unclear else text,
                name.text if name.kind == Name.Kind.CHARACTER else None,
                "yes" if name.player.is_ai else None,
            )


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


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
    of_game = _names(kind, kind.game_fields)
    of_seat = ["character", "ai"]
    for name in _names(kind, kind.seat_fields):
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
    return Export("Games", columns, _rows(ladder, season, columns, setups))


def _setups(ladder: Ladder) -> dict[int, str]:
    """By id, for the tournaments that are more than a name with games."""
    tournaments = Tournament.objects.filter(ladder=ladder).select_related("parent")
    return {each.pk: cell for each in tournaments if (cell := Part.of(each).as_cell())}


def _names(kind: Kind, declared: Iterable[Field]) -> list[str]:
    return [field.name for field in declared if field.name in kind.fields]


def _rows(
    ladder: Ladder, season: Season | None, columns: list[str], setups: dict[int, str]
) -> Iterator[tuple[Cell, ...]]:
    chosen = itemgetter(*columns)
    games = (
        (game | {SETUP: setups.get(game["tournament_id"])}, seats)
        for game, seats in games_with_seats(ladder, _exported(ladder, season))
    )
    if not ladder.kind.two_player:
        yield from (chosen(game | seat) for game, seats in games for seat in seats)
        return
    paired = {
        side: [(column, column[:-1]) for column in columns if column.endswith(str(side))]
        for side in (1, 2)
    }
    for game, seats in games:
        for seat in seats:
            for column, name in paired[seat["side"]]:
                game[column] = seat[name]
        yield chosen(game)
    tournaments = Tournament.objects.filter(ladder=ladder)
    if season:
        tournaments = tournaments.filter(pk__in=_exported(ladder, season).values("tournament"))
    for bye in byes_in(ladder, tournaments):
        told = {"player1": bye.player, "player2": "BYE", "result": BYE_RESULTS[bye.points]}
        told |= {"played_at": timezone.localtime(bye.played_at).isoformat(" ")}
        where = {"tournament": bye.tournament.name, "tournament_k": bye.tournament.k}
        yield chosen(dict.fromkeys(columns) | told | where | {"round": bye.round})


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
        yield ExportedBye(bye.tournament, bye.round, bye.at, people[bye.name_id].player, points)


def games_with_seats(ladder: Ladder, chosen: QuerySet[Game]) -> Iterator[tuple[Cells, list[Cells]]]:
    kind, zone, people = ladder.kind, timezone.get_current_timezone(), People(ladder)

    def time(moment: datetime | None) -> str | None:
        return moment.astimezone(zone).isoformat(" ") if moment else None

    spellings: dict[str, Callable[[Any], Cell]] = {
        **dict.fromkeys(TIMES, time),
        **dict.fromkeys((name for name, field in kind.fields.items() if field.type is bool), _yes),
        "first": lambda side: side or None,
    }
    if isinstance(kind, Mafia):
        spellings["role"] = {role.key: role.name or role.key for role in kind.roles}.get

    def spelled(rows: Iterable[Cells], fields: list[str]) -> list[Cells]:
        found = list(rows)
        for name in spellings.keys() & fields:
            for row in found:
                row[name] = spellings[name](row[name])
        return found

    game_fields = [*COMMON_FIELDS, "tournament_id", *_names(kind, kind.game_fields)]
    seat_fields = ["game_id", "player_id", "name_id", "side", *_names(kind, kind.seat_fields)]
    ordered = chosen.filter(is_void=False).order_by("played_at", "sequence", "pk")
    renamed = {"game": F("pk"), "result": F("outcome"), "tournament_k": F("tournament__k")}
    renamed[FIRST_DAY] = F("tournament__starts_on")
    stored = ordered.values(*game_fields, "tournament__name", **renamed).iterator(GAMES_AT_ONCE)
    while games := spelled(islice(stored, GAMES_AT_ONCE), game_fields):
        selected = Seat.objects.filter(game__in=[game["game"] for game in games])
        seats = spelled(selected.values(*seat_fields), seat_fields)
        people.learn({seat.get(name) for seat in seats for name in ("name_id", "handover_name_id")})
        by_game = defaultdict(list)
        for seat in seats:
            seat["player"], seat["character"], seat["ai"] = people[seat["name_id"]]
            seat["handover"], seat["handover_character"], _ = people[seat.get("handover_name_id")]
            by_game[seat["game_id"]].append(seat)
        for game in games:
            game["rated"], game["tournament"] = _yes(not game["unrated"]), game["tournament__name"]
            game[FIRST_DAY] = game[FIRST_DAY] and str(game[FIRST_DAY])
            yield game, by_game[game["game"]]


def starts_export(ladder: Ladder) -> Export:
    starts = ladder.starts.filter(player__names__kind=Name.Kind.MAIN).order_by("-rating", "pk")
    columns = ["rating", *(["deviation"] if ladder.formula.has_deviation else []), "games"]
    rows, people = list(starts.values_list("player__names", *columns)), People(ladder)
    people.learn({name_id for name_id, *_ in rows})
    cells = ([people[name_id].player, *rest] for name_id, *rest in rows)
    return Export("Starting ratings", ["player", *columns], cells)
