"""Wins against long odds. The chance is the one that the game's own page shows."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from announcing.news.events import Upset
from core.bulk import id_list
from ladder.formulas.receipts import Receipt
from ladder.models import Game, Ladder
from ladder.ratings.highlights import Highlights, Win
from ladder.ratings.receipts import receipt_of
from matchmaking.odds import joint_strength

LIKELIEST_UPSET = 0.15
# Working a game out is slow, so ratings alone rule most out. They leave out any advantage.
LIKELIEST_BY_RATINGS = 0.3


def upsets_among(ladder: Ladder, highlights: Highlights, games: QuerySet[Game]) -> Iterator[Upset]:
    """At most one for a game: its least likely win."""
    lengths, unlikely = dict(games.values_list("pk", "length")), defaultdict(list)
    for win in highlights.wins():
        if not _was_likely(ladder, win, lengths[win.game]):
            unlikely[win.game].append(win)
    for game in Game.objects.with_seats().filter(pk__in=id_list(unlikely)):
        if (receipt := receipt_of(game)) and (receipt.chances or receipt.chances_above):
            chances = [(_chance(game, receipt, win), win.winners) for win in unlikely[game.pk]]
            chance, winners = min(chances)
            if chance < LIKELIEST_UPSET:
                yield Upset(game=game.pk, players=winners.players, chance=round(chance, 4))


def _was_likely(ladder: Ladder, win: Win, length: int | None) -> bool:
    """False if ratings alone cannot say, as in Mafia, where the chance is NaN."""
    sides = [joint_strength(side.strengths) for side in (win.winners, win.losers)]
    return bool(ladder.formula.win_chances(sides, length)[0, 1] >= LIKELIEST_BY_RATINGS)


def _chance(game: Game, receipt: Receipt, win: Win) -> float:
    """A receipt has a column for each side that won, drew or lost, in the order of the sides."""
    sides = sorted({seat.side for seat in game.lineup if seat.side})
    winners, losers = sides.index(win.winners.number), sides.index(win.losers.number)
    if receipt.chances:
        return receipt.chances[winners]
    return receipt.chances_above[winners][losers] or 0
