from django.utils.translation import gettext as _

from announcing.chat.posts import Post, first_few, site_url
from core.dates import written
from ladder.actions.corrections import GameCorrected
from ladder.models import Game
from ladder.ratings.changes import game_lines

MOST_RATINGS = 12


def game_post(game: Game) -> Post:
    """The game as it is now."""
    facts = [game.ladder, game.tournament, written(game.played_at), game.unrated_label]
    lines = [" · ".join(str(fact) for fact in facts if fact), *_ratings(game)]
    url, players = site_url(game.get_absolute_url()), [seat.player for seat in game.lineup]
    return Post(_title(game), "\n".join(lines), url, players)


def _title(game: Game) -> str:
    if game.is_void:
        return _("Void: %(result)s") % {"result": game.headline}
    if game.changes.filter(action=GameCorrected.action).exists():
        return _("Corrected: %(result)s") % {"result": game.headline}
    return game.headline


def _ratings(game: Game) -> list[str]:
    [line] = game_lines([game])
    moves = [
        f"{seat} {game.ladder.show(change.after)} ({change})"
        for seat, change in line.seats
        if change and change.rated
    ]
    return first_few(moves, MOST_RATINGS)
