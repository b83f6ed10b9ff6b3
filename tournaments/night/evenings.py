"""Finding tonight's club night, and reading what has happened at it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import prepared
from ladder.kinds.base import Kind
from ladder.models import Ladder, Seat
from ladder.ratings.leaderboards import strengths
from players.models import Player
from tournaments.models import Board, Tournament
from tournaments.night.mixing import Evening
from tournaments.rounds import Schedule

SMALL_HOURS = timedelta(hours=6)  # They belong to the evening before.
GAMES_SEARCHED, MOST_REGULARS = 300, 60


def holds_nights(kind: Kind) -> bool:
    """Not where players have roles or fates, which nothing here can deal."""
    return kind.part is None


def evening_at(moment: datetime) -> date:
    return timezone.localdate(moment - SMALL_HOURS)


def evening_now() -> date:
    return evening_at(timezone.now())


def tonight(ladder: Ladder) -> Tournament | None:
    nights = Tournament.objects.casual().filter(ladder=ladder, starts_on__gte=evening_now())
    return nights.select_related("ladder").order_by("starts_on").last()


def night_ids(ladder: Ladder) -> list[int]:
    return [pk for (pk,) in _night_ids.rows(ladder.pk)]


@prepared
def _night_ids(ladder_id: int) -> QuerySet[Tournament, Any]:
    return Tournament.objects.casual().filter(ladder=ladder_id).values_list("pk")


def regulars(ladder: Ladder) -> list[Player]:
    """Those who have played lately, and so are likely to come."""
    latest = ladder.games.counted().newest_first().values_list("pk", flat=True)[:GAMES_SEARCHED]
    seats = Seat.objects.filter(game__in=list(latest), player__is_ai=False, player__is_erased=False)
    ids = dict.fromkeys(seats.order_by("-game__played_at").values_list("player", flat=True))
    return list(Player.objects.filter(pk__in=list(ids)[:MOST_REGULARS]))


def open_boards(schedule: Schedule) -> list[Board]:
    boards = schedule.tournament.boards.filter(pk__in=schedule.waiting_ids)
    return list(boards.with_players().order_by("number", "round"))


def players_at(boards: Collection[Board]) -> set[Player]:
    return {player for board in boards for side in board.sides for player in side}


def evening_of(night: Tournament, waiting: Collection[Board], free: Collection[int]) -> Evening:
    """Any game of the day counts, also one that was played before the night began."""
    evening = Evening({pk: own.rating for pk, own in strengths(night.ladder, free).items()})
    dawn = datetime.combine(night.starts_on, time(), timezone.get_current_timezone())
    played = night.ladder.games.counted().filter(played_at__gte=dawn)
    seats = Seat.objects.filter(game__in=played.filter(seats__player__in=free).values("pk"))
    games: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for game, side, pk in seats.order_by("game", "side").values_list("game", "side", "player"):
        games[game][side].append(pk)
    for sides in games.values():
        evening.note(list(sides.values()))
    for board in waiting:
        evening.note([[player.pk for player in side] for side in board.sides])

    rests = list(night.byes.values_list("round", "player"))
    evening.rests.update(pk for _round, pk in rests)
    latest = max(night.boards.values_list("round", flat=True), default=0)
    evening.resting = {pk for number, pk in rests if number == latest}
    return evening
