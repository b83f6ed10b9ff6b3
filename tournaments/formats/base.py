"""What every format is, what it needs to know about the players, and what it gives back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _, gettext_lazy

if TYPE_CHECKING:
    from tournaments.brackets.layouts import Layout
    from tournaments.brackets.playing import Bracket
    from tournaments.models import Tournament
    from tournaments.results import Results
    from tournaments.rounds import Round, Schedule


@dataclass
class Entrant:
    id: int
    points: float = 0
    byes: int = 0
    is_available: bool = True
    met: Counter[int] = field(default_factory=Counter)  # Meetings, by opponent.
    moves: list[int] = field(default_factory=list)  # Oldest first: 1 moved first, −1 second.

    @property
    def balance(self) -> int:
        return sum(self.moves)

    def meet(self, opponent_id: int, move: int) -> None:
        """Notes a game. `move` is 0 where nobody is known to have moved first."""
        self.met[opponent_id] += 1
        if move:
            self.moves.append(move)


class Draw(NamedTuple):
    # Ids, with whoever moves first on the left. None is a player whom earlier boards will decide.
    # A table of several has more than two.
    boards: Sequence[tuple[int | None, ...]]
    byes: dict[int, float]  # With their points.

    def note_on(self, entrants: Sequence[Entrant]) -> None:
        by_id = {entrant.id: entrant for entrant in entrants}
        for first, second in self.boards:
            if first is not None and second is not None:
                by_id[first].meet(second, 1)
                by_id[second].meet(first, -1)
        for resting in self.byes:
            by_id[resting].byes += 1


class Format:
    """How a tournament is paired. This one pairs nothing, and only collects results."""

    key = "unpaired"
    label = gettext_lazy("Results only")
    summary = gettext_lazy("None: only enter the results")
    key_without_boards = "unpaired"  # What it is in a file, which has only its games.
    is_paired = False
    seats_several = False  # Whether a board is a table of several, and not two sides.
    is_tiered = False  # Whether players move up and down between its parts.
    is_divided = False  # Whether its games are played in divisions or groups.
    is_casual = False  # Whether it is left out of lists of tournaments, and gives no title.
    needless_tie_breaks: tuple[str, ...] = ()
    byes_score = True
    allows_draws = True
    takes_round_count = True  # Whether an organiser can say how many rounds it has.
    seats_everyone = True  # Whether each entrant is due a game or a bye in every round.
    ranks_by_round = False  # Whether places go by how far each got, though it has no bracket.
    redraws_for_latecomers = False
    has_bracket = False  # Whether it is seeded once, and then its boards follow from its results.

    @property
    def ranks_by_points(self) -> bool:
        return not (self.has_bracket or self.ranks_by_round)

    def misfit(self, tournament: "Tournament") -> str:
        """Why the tournament cannot have this format, if it cannot."""
        if not self.is_paired or tournament.is_head_to_head:
            return ""
        if tournament.ladder.kind.takes_fixed_teams:
            return _("On a team ladder, only fixed teams can be paired. Give the size of a team.")
        return _("Only tournaments on two-player ladders can be paired.")

    def bye_worth(self, points: float) -> float:
        return points if self.byes_score else 0

    def is_complete(self, schedule: "Schedule") -> bool:
        """Whether no round is to come, given that no board waits for a result."""
        tournament = schedule.tournament
        is_without_rounds = schedule.table.has_started and not schedule.rounds
        if not tournament.rounds or is_without_rounds:
            return tournament.is_over
        if schedule.has_rounds_left:
            return False
        # Without boards, nothing lists the games that the last round should have.
        is_full = self.is_paired and schedule.is_last_round_full
        return bool(schedule.rounds[-1].boards) or is_full or tournament.is_over

    def obstacle(self, schedule: "Schedule") -> str:
        """What has to happen before the next round can be paired, if anything."""
        return ""

    def obstacle_to_hand_pairing(self) -> str:
        """Why an organiser cannot set its boards and byes, if they cannot."""
        return ""

    def can_keep_boards_of(self, other: "Format") -> bool:
        """Whether a tournament that the other has paired can change to this format."""
        return self.has_bracket == other.has_bracket

    def can_start_afresh(self, schedule: "Schedule") -> bool:
        """Whether a change of entrants can throw its pairings away, to be made anew."""
        return not schedule.table.has_started

    def rounds_in_play(self, schedule: "Schedule") -> list["Round"]:
        """Of rounds that are paired ahead, only the earliest that waits for a result."""
        return [schedule.open_round] if schedule.open_round else []

    def is_open_to_players(self, tournament: "Tournament") -> bool:
        """Whether players can still enter themselves, given that sign-up is open."""
        return True

    def can_pair_ahead(self, schedule: "Schedule") -> bool:
        return False

    def draws(self, schedule: "Schedule", to_end: bool) -> Iterator[Draw]:
        """The next round, and with `to_end` as many after it as the format can foresee."""
        return iter(())

    def rematches(self, schedule: "Schedule", number: int) -> list[int]:
        """The numbers of that round's boards whose players should not have met again."""
        return []

    def layout(self, tournament: "Tournament", last_seed: int) -> "Layout":
        """The shape of its bracket, which any format that `has_bracket` gives."""
        raise NotImplementedError

    def bracket(self, tournament: "Tournament") -> "Bracket | None":
        """As it stands, once it is drawn. It then decides the boards and the places."""
        return None

    def places(self, results: "Results") -> dict[int, int]:
        """By player id, if it `ranks_by_round`."""
        return {}

    def round_names(self, tournament: "Tournament") -> dict[int, str]:
        """By number, for rounds that are called something else."""
        return {}

    def suits_a_grid(self, players: int, rounds: int) -> bool:
        """Whether enough of the field meets for a cross-table with a column for each opponent."""
        return rounds >= players - 1


def cheapest_pairs(size: int, costs: Iterable[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """As many pairs of positions as `costs` allows, at the least cost in all, lower first."""
    import rustworkx  # Only pairing needs it, so other requests are spared the import.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    edges = list(costs)
    ceiling = max((cost for *_pair, cost in edges), default=0) + 1
    graph.add_edges_from([(one, other, ceiling - cost) for one, other, cost in edges])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in pairs)
