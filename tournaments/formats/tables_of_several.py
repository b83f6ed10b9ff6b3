"""Rounds in which several play each game, as in a board game or in Mafia."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _, gettext_lazy

from tournaments.formats.base import Draw, Format
from tournaments.seating import plan_tables

if TYPE_CHECKING:
    from tournaments.models import Tournament
    from tournaments.rounds import Schedule

MOST_PLANNED = 12  # Rounds that are seated together.


class TablesOfSeveral(Format):
    key = "tables"
    label = gettext_lazy("Tables")
    summary = gettext_lazy("Tables: the site seats everyone with new opponents")
    is_paired = True
    seats_several = True
    byes_score = False

    def misfit(self, tournament: "Tournament") -> str:
        if tournament.ladder.kind.usual_table:
            return ""
        return _("Tables of several are for ladders with finishing places, and for Mafia.")

    def can_pair_ahead(self, schedule: "Schedule") -> bool:
        return 0 < (schedule.tournament.rounds or 0) - schedule.next_number < MOST_PLANNED

    def draws(self, schedule: "Schedule", to_end: bool) -> Iterator[Draw]:
        tournament, number = schedule.tournament, schedule.next_number
        players = [pk for pk in schedule.playing if not schedule.is_settled(number, pk)]
        has_everyone = len(players) == len(schedule.playing)
        left = (tournament.rounds or number) - number + 1
        plan = plan_tables(
            players,
            tournament.table_size or 0,
            min(left, MOST_PLANNED) if has_everyone else 1,
            _tables_so_far(schedule),
            seed=number,
        )
        for tables in plan if to_end else plan[:1]:
            resting = set(players).difference(*tables)
            yield Draw(list(map(tuple, tables)), dict.fromkeys(sorted(resting), 0))


def _tables_so_far(schedule: "Schedule") -> list[list[list[int]]]:
    """By round: the games as they were played, and the tables that have yet to play."""
    results = schedule.table.results
    games: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    columns = results.round.tolist(), results.game.tolist(), results.player.tolist()
    for number, game, player in zip(*columns, strict=True):
        games[number][game].append(player)
    rounds = {number: list(tables.values()) for number, tables in games.items()}
    for round in schedule.rounds:
        rounds.setdefault(round.number, []).extend(players for _table, *players in round.waiting)
    return list(rounds.values())
