"""A tournament's games as its pages list them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, QuerySet

from ladder.models import Game, Seat
from ladder.rating_changes import RatingChange, pending_games, rating_changes
from tournaments.models import Tournament


@dataclass
class Line:
    game: Game
    seats: list[tuple[Seat, RatingChange | None]]  # In order of side.
    is_pending: bool

    @property
    def is_double_forfeit(self) -> bool:
        return self.game.unrated == Game.Unrated.FORFEIT and self.game.outcome == "draw"


def games_of(tournament: Tournament, round: int | None = None) -> QuerySet[Game]:
    """The latest round first, with games that are still in progress."""
    games = Game.objects.filter(event=tournament, is_void=False)
    if round is not None:
        games = games.filter(round=round)
    return games.order_by(F("round").desc(nulls_last=True), "-played_at", "sequence")


def lines_for(tournament: Tournament, game_ids: Iterable[int]) -> list[Line]:
    """Paging ids, and only then loading games, keeps the sort of a long tournament small."""
    games = Game.objects.listed(list(game_ids), [tournament.ladder])
    changes, pending = rating_changes(games), pending_games(games)
    return [
        Line(
            game,
            [
                (seat, changes.get((game.pk, seat.player_id)))
                for seat in sorted(game.lineup, key=lambda seat: seat.side)
            ],
            game.pk in pending,
        )
        for game in games
    ]
