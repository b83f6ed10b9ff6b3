"""A tournament's games as its pages list them."""

from collections.abc import Iterable

from django.db.models import F, QuerySet

from ladder.models import Game
from ladder.ratings.changes import GameLine, game_lines
from tournaments.models import Tournament


def games_of(tournament: Tournament, round: int | None = None) -> QuerySet[Game]:
    """The latest round first, with games that are still in progress."""
    games = Game.objects.filter(tournament=tournament, is_void=False)
    if round is not None:
        games = games.filter(round=round)
    return games.order_by(F("round").desc(nulls_last=True), "-played_at", "sequence")


def lines_for(tournament: Tournament, game_ids: Iterable[int]) -> list[GameLine]:
    """Paging ids, and only then loading games, keeps the sort of a long tournament small."""
    return game_lines(Game.objects.listed(list(game_ids), [tournament.ladder]))
