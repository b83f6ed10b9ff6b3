"""Each write to a club night. Who is here is its entries, and who has left has withdrawn."""

from collections.abc import Collection
from itertools import count
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.actions.games import check_open
from ladder.events.journal import changing
from ladder.kinds.base import Kind
from ladder.models import Actor, Ladder
from ladder.models.tournament_names import night_name
from players.models import Player
from tournaments.actions import latest_tournament, log
from tournaments.drawing import newest_game_id
from tournaments.editions import add_tournament
from tournaments.events import TournamentEdited, TournamentEvent
from tournaments.formats import CLUB_NIGHT
from tournaments.models import MOST_ROUNDS, Board, Bye, FurtherSeat, Tournament
from tournaments.night.evenings import (
    evening_now,
    evening_of,
    holds_nights,
    open_boards,
    players_at,
    tonight,
)
from tournaments.night.mixing import Evening, Seating
from tournaments.rounds import Schedule
from tournaments.sizes import check_table_size

SETTINGS = ("table_size", "table_count", "trusts_reports")
LARGEST_TEAM, LARGEST_TABLE, MOST_TABLES, MOST_PRESENT = 11, 12, 100, 200


class NightStarted(TournamentEvent):
    action = "night.started"
    title = gettext_noop("Started %(tournament)s")


class GamesMade(TournamentEvent):
    action = "night.paired"
    title = gettext_noop("Made the next games of %(tournament)s")


class GameCalledOff(TournamentEvent):
    action = "night.called_off"
    title = gettext_noop("Called off a game of %(players)s at %(tournament)s")


class NextGames(NamedTuple):
    boards: list[Board]
    sitting_out: list[Player]
    rematches: list[Board]


def start_night(ladder: Ladder, *, by: Actor) -> Tournament:
    """Or returns tonight's. It is set up as the one before was."""
    with changing(by) as journal:
        check_open(ladder)
        if not holds_nights(ladder.kind):
            raise Refusal(_("A ladder whose players have roles or fates holds no club nights."))
        if night := tonight(ladder):
            return night
        earlier = Tournament.objects.casual().filter(ladder=ladder).latest_first()
        usual = {"table_size": _usual_size(ladder.kind)}
        settings: dict[str, Any] = {**(earlier.values(*SETTINGS).first() or usual)}
        days = evening_now(), timezone.localdate()
        name = night_name(days[0])
        night = add_tournament(ladder, name, *days, format=CLUB_NIGHT.key, **settings)
        log(journal, NightStarted, night)
    return night


def _usual_size(kind: Kind) -> int | None:
    return None if kind.two_player else sum(team.usual_size for team in kind.teams)


def set_up_night(night: Tournament, *, by: Actor, **settings: Any) -> Tournament:
    """Changes any of `SETTINGS`, for the games that are yet to be made."""
    with changing(by) as journal:
        night = latest_tournament(night)
        after = {name: value for name, value in settings.items() if value != getattr(night, name)}
        if "table_size" in after:
            _check_size(night.ladder.kind, after["table_size"] or 0)
        if not 1 <= (after.get("table_count") or 1) <= MOST_TABLES:
            raise Refusal(
                ngettext(
                    "A night has from 1 to %d table.",
                    "A night has from 1 to %d tables.",
                    MOST_TABLES,
                )
                % MOST_TABLES,
                "table_count",
            )
        if after:
            before = {name: getattr(night, name) for name in after}
            Tournament.objects.filter(pk=night.pk).update(**after)
            log(journal, TournamentEdited, night, before=before, after=after)
        return latest_tournament(night)


def _check_size(kind: Kind, size: int) -> None:
    if kind.two_player:
        raise Refusal(_("A game on this ladder is between exactly two players."), "table_size")
    if kind.has_places:
        check_table_size(size, LARGEST_TABLE)
    elif size not in range(2, 2 * LARGEST_TEAM + 1, 2):
        message = _("Two teams take an even number of players, from 2 to %d.")
        raise Refusal(message % (2 * LARGEST_TEAM), "table_size")


def make_games(night: Tournament, *, by: Actor, finished: Collection[Board] = ()) -> NextGames:
    """Seats those who are free. `finished` are boards that are played, but have no result yet."""
    with changing(by) as journal:
        night = latest_tournament(night)
        check_open(night.ladder)
        schedule = Schedule(night)
        if night != tonight(night.ladder) or schedule.next_number > MOST_ROUNDS:
            raise Conflict(_("This club night is over."))
        waiting = open_boards(schedule)
        playing = [board for board in waiting if board not in finished]
        here, busy = night.entries.filter(is_withdrawn=False), players_at(playing)
        free = {
            e.player_id: e.player for e in here.select_related("player") if e.player not in busy
        }
        if len(free) > MOST_PRESENT:
            raise Refusal(
                ngettext(
                    "A club night seats at most %d player at a time.",
                    "A club night seats at most %d players at a time.",
                    MOST_PRESENT,
                )
                % MOST_PRESENT
            )
        if (room := (night.table_count or MOST_TABLES) - len(playing)) < 1:
            raise Refusal(_("Every table is in use. Enter a result, or call a game off."))
        evening = evening_of(night, waiting, free)
        if not (games := _mix(night, evening, list(free), room)):
            raise Refusal(_("Too few are free for a game. Tick who is here, or wait for a result."))

        number, taken = schedule.next_number, {board.number for board in playing}
        tables = (table for table in count(1) if table not in taken)
        newest = newest_game_id()
        boards = [_seat(night, number, next(tables), sides, newest) for sides in games]
        seated = {pk for sides in games for side in sides for pk in side}
        resting = [player for pk, player in free.items() if pk not in seated]
        night.byes.filter(round=number).delete()  # Left by games that were all called off.
        Bye.objects.bulk_create(
            Bye(tournament=night, round=number, player=player, points=0) for player in resting
        )
        night.ends_on = timezone.localdate()
        night.save(update_fields=["ends_on"])
        log(journal, GamesMade, night, round=number)
    again = [board for board, sides in zip(boards, games, strict=True) if evening.is_rematch(sides)]
    return NextGames(boards, resting, again)


def _mix(night: Tournament, evening: Evening, free: list[int], most: int) -> list[Seating]:
    if not night.table_size:
        return evening.duels(free, most)
    if night.ladder.kind.has_places:
        return evening.tables(free, most, night.table_size)
    return evening.teams(free, most, night.table_size // 2)


def _seat(night: Tournament, round: int, table: int, sides: Seating, newest: int) -> Board:
    (first, *partners), (second, *opponents), *others = sides
    board = night.boards.create(
        round=round, number=table, first_id=first, second_id=second, drawn_after=newest
    )
    further: list[tuple[int, int | None]] = [(pk, None) for (pk,) in others]
    further += [(pk, 1) for pk in partners] + [(pk, 2) for pk in opponents]
    FurtherSeat.objects.bulk_create(
        FurtherSeat(board=board, player_id=pk, side=side) for pk, side in further
    )
    return board


def call_off_game(night: Tournament, board_id: int, *, by: Actor) -> None:
    """Frees its players and its table."""
    with changing(by) as journal:
        waiting = open_boards(Schedule(latest_tournament(night)))
        if not (board := next((each for each in waiting if each.pk == board_id), None)):
            raise Conflict(_("This game has a result already, or has been called off."))
        log(journal, GameCalledOff, night, *players_at([board]), round=board.round)
        board.delete()
