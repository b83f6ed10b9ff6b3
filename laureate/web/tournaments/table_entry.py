"""What a tournament fills in on the form for one result."""

from dataclasses import dataclass

from players.models import Name
from tournaments.models import Tournament
from tournaments.rounds import Schedule


@dataclass
class Seating:
    """The tables of a round that wait for a result, and the one that the form is for."""

    tournament: Tournament
    round: int
    waiting: dict[int, list[int]]  # Players' ids by table.
    table: int | None

    @property
    def seats(self) -> list[dict[str, Name]]:
        ids = self.waiting.get(self.table or 0, [])
        names = Name.objects.filter(player__in=ids, kind=Name.Kind.MAIN).select_related("player")
        return [{"player": name} for name in sorted(names, key=lambda n: ids.index(n.player_id))]


def seating_for(slug: str | None, number: int | None, table: int | None) -> Seating | None:
    """Without a `table` that waits, the first that does."""
    tournament = Tournament.objects.filter(slug=slug or "").first()
    if not (tournament and number and tournament.rules.seats_several):
        return None
    round = Schedule(tournament).round(number)
    waiting = {board: players for board, *players in round.waiting}
    chosen = table if table in waiting else next(iter(waiting), None)
    return Seating(tournament, number, waiting, chosen) if round.boards else None


def event_of(slug: str | None) -> str | None:
    """The next game may well be of another division, which the event finds for it."""
    events = Tournament.objects.filter(slug=slug or "").values_list("parent__slug", flat=True)
    return events.first() or slug
