"""One player's games on one ladder, read from their history and so as quick for the busiest."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ladder.bulk import fetch_rows
from ladder.models import Event, HistoryChunk, Ladder, Seat
from ladder.replay import storage
from ladder.replay.histories import ENTRY, Packed
from ladder.systems.table import Result
from players.models import Player

BRILLIANCY_GAMES = 20
BRILLIANCY_SEARCHED = 200  # How far back to look for games that have one.


class Tally(NamedTuple):
    label: str
    games: int
    wins: int
    draws: int
    losses: int


class Appearance(NamedTuple):
    event: Event
    games: int
    last_game_id: int


@dataclass
class Career:
    """A sequence of entries, newest first, that Django's paginator can slice."""

    ladder: Ladder
    player: Player
    played: int  # From the player's `Row`.

    def __len__(self) -> int:
        return self.played

    def __getitem__(self, positions: slice) -> Packed:
        newest, oldest, _ = positions.indices(self.played)
        return self.entries(self.played - oldest, self.played - newest)[::-1]

    def entries(self, start: int = 0, stop: int | None = None) -> Packed:
        """Oldest first, counted from the player's first game."""
        stop, size = self.played if stop is None else stop, storage.CHUNK_ENTRIES
        chunks = HistoryChunk.objects.filter(
            ladder=self.ladder, player=self.player, number__range=(start // size, stop // size)
        )
        rows = sorted(fetch_rows(chunks.values_list("number", "entries")))
        entries: Packed = storage.unpack((blob for _, blob in rows), ENTRY)
        return entries[start % size :][: stop - start]

    @cached_property
    def whole(self) -> Packed:
        return self.entries()

    def appearances(self, limit: int) -> list[Appearance]:
        """The player's latest tournaments, the latest first."""
        event_ids, game_ids = self.whole["event"][::-1], self.whole["game"][::-1]
        last_games: dict[int, int] = {}
        for position in np.flatnonzero(event_ids):
            last_games.setdefault(int(event_ids[position]), int(game_ids[position]))
            if len(last_games) == limit:
                break
        events = Event.objects.in_bulk(last_games)
        return [
            Appearance(events[pk], int(np.count_nonzero(event_ids == pk)), game_id)
            for pk, game_id in last_games.items()
            if pk in events
        ]

    def tallies(self, names: dict[int, str]) -> dict[str, list[Tally]]:
        """The record in rated games by side, role or race, where the system has such things."""
        groups = self.ladder.system.part_groups(names)
        if not groups:
            return {}
        entries = self.whole
        parts, results = entries["part"][entries["rated"]], entries["result"][entries["rated"]]

        def tally(label: str, members: list[int]) -> Tally:
            own = results[np.isin(parts, members)]
            _, losses, draws, wins = np.bincount(own, minlength=len(Result)).tolist()
            return Tally(label, len(own), wins, draws, losses)

        return {
            title: [
                line for label, members in rows.items() if (line := tally(label, members)).games
            ]
            for title, rows in groups.items()
        }

    def brilliancies(self) -> list[float]:
        """In the latest games that have one, oldest first."""
        seats = Seat.objects.filter(player=self.player, brilliancy__isnull=False)
        if "brilliancy" not in self.ladder.system.fields or not seats.exists():
            return []
        games = self[:BRILLIANCY_SEARCHED]["game"][::-1].tolist()
        known = dict(fetch_rows(seats.filter(game__in=games).values_list("game", "brilliancy")))
        return [known[game] for game in games if game in known][-BRILLIANCY_GAMES:]
