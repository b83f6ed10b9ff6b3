"""Where each round stands, worked out from the boards and the games."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from ladder.formulas.base import Start
from ladder.ratings.leaderboards import strengths
from players.models import Player
from tournaments.formats.base import Entrant
from tournaments.models import Board, Bye, FurtherSeat, Tournament
from tournaments.results import NO_ROUND
from tournaments.tables import Table


@dataclass
class Round:
    number: int
    name: str
    games: int = 0
    boards: int = 0
    byes: int = 0
    undecided: int = 0  # Boards whose players are not both known yet.
    # The boards that have no result yet: their numbers, then their players'.
    waiting: list[tuple[int, ...]] = field(default_factory=list)
    # Likewise those whose game is void. They hold nothing up, but may be given another result.
    voided: list[tuple[int, ...]] = field(default_factory=list)

    @property
    def without_result(self) -> list[tuple[int, ...]]:
        return sorted(self.waiting + self.voided)

    @property
    def has_players(self) -> bool:
        """Whether any two are known to meet in it."""
        return bool(self.games) or self.undecided < self.boards

    @property
    def has_begun(self) -> bool:
        """Byes alone do not begin a round: they can be given ahead of its pairing."""
        return bool(self.games or self.boards)


class Schedule:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.table = Table(tournament)
        results = self.table.results
        self._byes = {
            (number, player): tournament.rules.bye_worth(points)
            for number, player, points in tournament.byes.values_list("round", "player", "points")
            if (number, player) not in results.seated
        }
        self._rounds: dict[int, Round] = {}
        first_seats = np.flatnonzero(np.diff(results.game, prepend=0))
        for number, games in Counter(results.round[first_seats].tolist()).items():
            if number != NO_ROUND:
                self._noted(number).games = games
        for number, _player in self._byes:
            self._noted(number).byes += 1
        boards = tournament.boards.values_list("pk", "round", "number", "first", "second")
        unsettled, bracket, further = {}, self.table.bracket, _further_players(tournament)
        played = {match.number for match in bracket.games.values()} if bracket else set()
        for pk, number, board, first, second in boards:
            self._noted(number).boards += 1
            if first is None or second is None:
                self._noted(number).undecided += 1
            elif bracket:  # A player may have a game in this round that was set aside.
                if board not in played:
                    self._noted(number).waiting.append((board, first, second))
            elif self._is_free(number, players := (first, second, *further[pk])):
                unsettled[pk] = self._noted(number), (board, *players)
        voided = set(tournament.boards.voided().values_list("pk", flat=True) if unsettled else ())
        for pk, (round, row) in unsettled.items():
            (round.voided if pk in voided else round.waiting).append(row)

    def _is_free(self, number: int, players: tuple[int, ...]) -> bool:
        """Either of two players settles their board. A table of several takes half of them."""
        return 2 * sum(self.is_settled(number, pk) for pk in players) < len(players)

    def _noted(self, number: int) -> Round:
        return self._rounds.setdefault(number, self.round(number))

    def round(self, number: int) -> Round:
        return self._rounds.get(number) or Round(number, self.tournament.round_name(number))

    def is_settled(self, number: int, player_id: int) -> bool:
        """Whether the player has a game or a bye in that round."""
        key = number, player_id
        return key in self.table.results.seated or key in self._byes

    @cached_property
    def rounds(self) -> list[Round]:
        """Those that have begun, in order."""
        return [round for _number, round in sorted(self._rounds.items()) if round.has_begun]

    @property
    def next_number(self) -> int:
        return self.rounds[-1].number + 1 if self.rounds else 1

    @property
    def has_rounds_left(self) -> bool:
        return self.next_number <= (self.tournament.rounds or self.next_number)

    @property
    def is_last_round_full(self) -> bool:
        """Whether no two players are left who could still meet in it."""
        return sum(not self.is_settled(self.next_number - 1, pk) for pk in self.playing) < 2

    @cached_property
    def is_finished(self) -> bool:
        if self.tournament.is_over and self.tournament.ends_with_its_days:
            return True
        if any(round.waiting or round.undecided for round in self.rounds):
            return False
        return self.tournament.rules.is_complete(self)

    @property
    def waiting_count(self) -> int:
        return sum(len(round.waiting) for round in self.rounds)

    @property
    def open_round(self) -> Round | None:
        """The earliest round that waits for a result."""
        return next((round for round in self.rounds if round.waiting), None)

    @property
    def current_round(self) -> Round | None:
        return self.open_round or next(reversed(self.rounds), None)

    @property
    def waiting_ids(self) -> list[int]:
        """The boards without a result, in all rounds."""
        waiting = {
            (round.number, board) for round in self.rounds for board, *_players in round.waiting
        }
        rows = self.tournament.boards.values_list("pk", "round", "number")
        return [pk for pk, *place in rows if tuple(place) in waiting]

    def waiting_round_of(self, player: Player) -> Round | None:
        """The earliest round in which the player has a board without a result."""
        own = self.table.entrant_id(player.pk)
        return next((r for r in self.rounds if any(own in row[1:] for row in r.waiting)), None)

    def waiting_boards(self, number: int) -> list[Board]:
        waiting = [board for board, *_players in self.round(number).waiting]
        boards = self.tournament.boards.filter(round=number, number__in=waiting)
        return list(boards.with_players())

    def byes(self, *numbers: int) -> list[Bye]:
        byes = self.tournament.byes.filter(round__in=numbers).select_related("player")
        standing = [bye for bye in byes if (bye.round, bye.player_id) in self._byes]
        for bye in standing:
            bye.points = self._byes[bye.round, bye.player_id]
        return standing

    @cached_property
    def playing(self) -> list[int]:
        """The ids of everyone who has not withdrawn."""
        return [pk for pk in self.table.player_ids.tolist() if pk not in self.table.withdrawn]

    def left_out(self, number: int, most: int) -> list[Player]:
        """Some of those who have no game, board or bye in that round."""
        if not self.tournament.rules.seats_everyone:
            return []
        paired = {pk for _board, *players in self.round(number).without_result for pk in players}
        ids = [pk for pk in self.playing if pk not in paired and not self.is_settled(number, pk)]
        return list(Player.objects.filter(pk__in=ids[:most]).by_name())

    def entrants(self) -> list[Entrant]:
        """The field for the next round, in order of entry. Every board counts as a game."""
        table, results = self.table, self.table.results
        points = dict(zip(table.player_ids.tolist(), table.points.tolist(), strict=True))
        order = [*table.entered, *points]
        absent = table.withdrawn | {pk for number, pk in self._byes if number == self.next_number}
        byes = Counter(pk for (_number, pk), worth in self._byes.items() if worth)
        entrants = {pk: Entrant(pk, points[pk], byes[pk], pk not in absent) for pk in order}

        meetings = defaultdict(list)
        columns = results.round, results.player, results.player[results.opponent], results.move
        for number, *meeting in zip(*(column.tolist() for column in columns), strict=True):
            meetings[number].append(meeting)
        for round in self.rounds:
            for _board, first, second in round.without_result:
                meetings[round.number] += [[first, second, 1], [second, first, -1]]
        for number in sorted(meetings):
            for player, opponent, move in meetings[number]:
                if player in entrants:  # A correction may have taken a paired player's only game.
                    entrants[player].meet(opponent, move)
        return list(entrants.values())

    def seeded_entrants(self) -> list[Entrant]:
        """The field with the highest rating first."""
        ratings = self.ratings()
        return sorted(self.entrants(), key=lambda entrant: -ratings[entrant.id])

    def ratings(self) -> dict[int, float]:
        """Each entrant's rating now. A team's is the mean of its members'."""
        return entrant_ratings(self.tournament, self.table.player_ids.tolist(), self.table.captains)


def entrant_ratings(
    tournament: Tournament, entrants: list[int], captains: dict[int, int]
) -> dict[int, float]:
    found = entrant_strengths(tournament, entrants, captains)
    return {pk: strength.rating for pk, strength in found.items()}


def entrant_strengths(
    tournament: Tournament, entrants: list[int], captains: dict[int, int]
) -> dict[int, Start]:
    members = {pk: pk for pk in entrants} | captains
    own = defaultdict(list)
    for pk, strength in strengths(tournament.ladder, members).items():
        own[members[pk]].append(strength)
    return {pk: Start(*map(fmean, zip(*own[pk], strict=True))) for pk in entrants}


def _further_players(tournament: Tournament) -> dict[int, list[int]]:
    """By board id."""
    players = defaultdict(list)
    if tournament.table_size:
        seats = FurtherSeat.objects.filter(board__tournament=tournament)
        for board, player in seats.values_list("board", "player"):
            players[board].append(player)
    return players
