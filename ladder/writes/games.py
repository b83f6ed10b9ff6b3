"""Recording games."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from ladder.bulk import insert_rows, reserve_ids
from ladder.models import Actor, Batch, Game, Ladder, Seat
from ladder.models.game import GAME_FIELDS, SEAT_FIELDS
from ladder.systems.checks import GameChecker
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.transactions import writing
from ladder.writes.log import changing
from players.models import Name
from players.refusals import Conflict, Refusal

DUPLICATE_WINDOW = timedelta(minutes=10)

Columns = dict[str, Sequence[Any]]


class RefusedGame(Refusal):
    """A refusal of one game among several. `index` counts from 0."""

    def __init__(self, index: int, refusal: Refusal) -> None:
        super().__init__(refusal.message, refusal.field, refusal.seat)
        self.index = index


def seat_for(name: Name, **details: Any) -> SeatDraft:
    return SeatDraft(player_id=name.player_id, name_id=name.pk, label=name.text, **details)


def record_game(ladder: Ladder, draft: GameDraft, *, by: Actor) -> Game:
    return record_games(ladder, [draft], by=by)[0]


def record_games(ladder: Ladder, drafts: Sequence[GameDraft], *, by: Actor) -> list[Game]:
    """Stores all of the games, in this order, or none."""
    with changing(by) as journal:
        check_open(ladder)
        external_ids: set[str] = set()
        for index, draft in enumerate(drafts):
            try:
                check_game(ladder, draft)
                if draft.external_id in external_ids:
                    raise Refusal(_("Two of these games have the same id."), "external_id")
            except Refusal as refusal:
                raise RefusedGame(index, refusal) from refusal
            external_ids |= {draft.external_id} - {""}
        games = list(ladder.games.filter(pk__in=store_games(ladder, drafts)).order_by("pk"))
        for game in games:
            journal.log("game.recorded", [ladder], game)
            if game.outcome:
                journal.mark_stale(ladder, game.played_at)
    return games


def check_open(ladder: Ladder) -> None:
    if ladder.is_archived:
        raise Refusal(_("%s is archived, and takes no new games.") % ladder, "ladder")


def check_game(ladder: Ladder, draft: GameDraft, replacing: Game | None = None) -> None:
    """The rules of the ladder's system, and those that take a look at the database."""
    GameChecker(ladder.system, timezone.now()).check(draft)
    names = Name.objects.filter(
        pk__in=[seat.name_id for seat in draft.seats], player__merged_into=None
    )
    owners = dict(names.values_list("pk", "player"))
    for index, seat in enumerate(draft.seats):
        if owners.get(seat.name_id) != seat.player_id:
            message = _("The name %s has moved to another player. Pick the player again.")
            raise Conflict(message % seat.label, "player", index)
    if draft.event_id and not ladder.events.filter(pk=draft.event_id).exists():
        raise Refusal(_("That tournament is not on this ladder."), "tournament")
    if draft.external_id:
        holder = with_external_id(ladder, draft.external_id)
        if holder and holder != replacing:
            message = _("Game %(game)d on this ladder already has the id “%(id)s”.")
            raise Conflict(message % {"game": holder.pk, "id": draft.external_id}, "external_id")


def with_external_id(ladder: Ladder, external_id: str) -> Game | None:
    # The last condition repeats the partial index's, which lets SQLite use it.
    games = Game.including_unpublished.filter(
        ladder=ladder, external_id=external_id, external_id__gt=""
    )
    return next(iter(games), None)


def store_games(
    ladder: Ladder, drafts: Sequence[GameDraft], batch: Batch | None = None
) -> Sequence[int]:
    """Inserts checked games, within `writing`, and returns their ids. It logs and rates nothing."""
    ids = reserve_ids(Game, len(drafts))
    _insert_games(ladder, drafts, batch, ids)
    return ids


def store_hidden_games(batch: Batch, drafts: Sequence[GameDraft]) -> Sequence[int]:
    """Stores many games of an unpublished batch, which nothing reads, so not all in one step.

    PostgreSQL spends most of the time checking foreign keys, on one core for each connection.
    """
    ladder, is_nested = batch.ladder, connection.in_atomic_block
    with writing():
        if connection.vendor != "postgresql" or is_nested:
            return store_games(ladder, drafts, batch)
        ids, half = reserve_ids(Game, len(drafts)), len(drafts) // 2

        def insert(part: slice) -> None:
            with closing(connection), transaction.atomic():  # This thread's own connection.
                _insert_games(ladder, drafts[part], batch, ids[part])

        with ThreadPoolExecutor() as threads:
            list(threads.map(insert, [slice(half), slice(half, None)]))
        return ids


def _insert_games(
    ladder: Ladder, drafts: Sequence[GameDraft], batch: Batch | None, ids: Sequence[int]
) -> None:
    constants = {
        "ladder_id": ladder.pk,
        "batch_id": batch and batch.pk,
        "is_void": False,
        "version": 1,
    }
    columns = {name: [value] * len(ids) for name, value in constants.items()}
    _insert(Game, {"id": ids, "sequence": ids, **columns, **_columns(drafts, GAME_FIELDS)})
    store_seats(ids, drafts)


def store_seats(game_ids: Sequence[int], drafts: Sequence[GameDraft]) -> None:
    owners = [pk for pk, draft in zip(game_ids, drafts, strict=True) for _seat in draft.seats]
    seats = [seat for draft in drafts for seat in draft.seats]
    _insert(Seat, {"game_id": owners, **_columns(seats, SEAT_FIELDS)})


def _columns(drafts: Sequence[GameDraft | SeatDraft], names: Sequence[str]) -> Columns:
    adapt = connection.ops.adapt_datetimefield_value
    columns: Columns = {name: list(map(attrgetter(name), drafts)) for name in names}
    for name, column in columns.items():
        if name.endswith("_at") and any(column):
            columns[name] = list(map(adapt, column))
    return columns


def _insert(model: type[Game | Seat], columns: Columns) -> None:
    # Python's SQLite driver is slow to pass None, so columns of nothing else are left out.
    given = {name: column for name, column in columns.items() if not _is_empty(column)}
    if given:
        insert_rows(model, list(given), zip(*given.values(), strict=True))


def _is_empty(column: Sequence[Any]) -> bool:
    return not column or (column[0] is None and column.count(None) == len(column))


def likely_duplicate(ladder: Ladder, draft: GameDraft) -> Game | None:
    """A stored game with the same players and the same result, at about the same time."""
    GameChecker(ladder.system, timezone.now()).check(draft)
    nearby = ladder.games.filter(
        is_void=False,
        played_at__range=(draft.played_at - DUPLICATE_WINDOW, draft.played_at + DUPLICATE_WINDOW),
        seats__player=draft.seats[0].player_id,
        seats__score=draft.seats[0].score,
    )
    if draft.round is not None:
        nearby = nearby.filter(Q(round=draft.round) | Q(round=None))
    system = ladder.system

    def result(game: GameDraft) -> set[tuple[Any, ...]]:
        results = system.results(system.table_of(game, k=0)).tolist()
        return {
            (seat.player_id, seat.role, seat.score, own)
            for seat, own in zip(game.seats, results, strict=True)
        }

    return next(
        (game for game in nearby.with_seats() if result(game.as_draft()) == result(draft)), None
    )
