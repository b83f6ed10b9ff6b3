"""An event with its parts, as its page and the list of tournaments show it."""

from functools import cached_property

from ladder.models import Game, Seat
from players.models import Player
from tournaments.leagues.promotion import moved, standings_of
from tournaments.models import FINAL_STAGE, FIRST_STAGE, Entry, Tournament
from tournaments.rounds import Schedule
from tournaments.tables import Table
from tournaments.teams import Team


class Overview:
    def __init__(self, event: Tournament) -> None:
        self.tournament = event
        self.parts = list(event.parts.select_related("ladder").in_order_of_parts())
        self.knockout = next((part for part in self.parts if part.stage == FINAL_STAGE), None)

    @cached_property
    def divisions(self) -> list[Schedule]:
        return [Schedule(part) for part in self.parts if part.stage == FIRST_STAGE]

    @cached_property
    def final(self) -> Schedule | None:
        return Schedule(self.knockout) if self.knockout else None

    @cached_property
    def table(self) -> Table | None:
        """The table whose top is the event's. Groups alone have none."""
        if self.final:
            return self.final.table
        return Table(self.parts[0]) if self.parts and self.tournament.rules.is_tiered else None

    @cached_property
    def is_finished(self) -> bool:
        if self.final:
            return self.final.is_finished
        return self.tournament.is_over or all(Schedule(part).is_finished for part in self.parts)

    @cached_property
    def game_count(self) -> int:
        return Game.objects.counted().filter(tournament__in=self._ids).count()

    @cached_property
    def player_count(self) -> int:
        entries = Entry.objects.filter(tournament__in=self._ids).order_by()
        seats = Seat.objects.filter(game__tournament__in=self._ids, game__is_void=False).order_by()
        return entries.values("player").union(seats.values("player")).count()

    @cached_property
    def waiting(self) -> list[Team | Player | None]:
        """Those who are entered, but in no division."""
        own = Table(self.tournament)
        placed = {pk for division in self.divisions for pk in division.table.ranking}
        ids = set(own.entered) - own.withdrawn - placed
        return list(map(self.tournament.entrant, Player.objects.filter(pk__in=ids).by_name()))

    @property
    def has_waiting_boards(self) -> bool:
        return any(division.open_round for division in self.divisions)

    def moves_from(self, division: Schedule) -> dict[int, int]:
        """By entrant's id, 1 for going up and −1 for going down, as the tables stand."""
        return self._moves if division.table.has_started else {}

    @cached_property
    def _moves(self) -> dict[int, int]:
        now = standings_of([division.table for division in self.divisions])
        movers = self.tournament.movers if self.tournament.rules.is_tiered else 0
        then = {pk: n for n, ids in enumerate(moved(now, movers)) for pk in ids}
        return {pk: n - then[pk] for n, ids in enumerate(now) for pk in ids} if movers else {}

    @property
    def _ids(self) -> list[int]:
        return [self.tournament.pk, *(part.pk for part in self.parts)]
