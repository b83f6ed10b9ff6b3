"""The wide changes to players, with ids for arguments, as `ladder.previews` stores them.

Where `to` is a name and not an id, that player is made along with the change.
"""

from desk.corrections.merging import merge_players
from desk.corrections.voiding import void_games_of
from ladder.models import Actor, Change, Ladder
from ladder.writes.players import move_name, set_ai, split_games
from ladder.writes.reshuffle import active_player
from players.enrolment import create_player_labelled
from players.models import Name, Player


def merge(*, by: Actor, reason: str, source: int, target: int) -> Change:
    return merge_players(active_player(source), active_player(target), by=by, reason=reason)


def move(*, by: Actor, reason: str, player: int, name: int, to: int | str | None) -> Change:
    recipient = _recipient(to) if to else None
    return move_name(Name(pk=name, player_id=player), recipient, by=by, reason=reason)


def split(*, by: Actor, reason: str, player: int, games: list[int], to: int | str) -> Change:
    return split_games(active_player(player), games, _recipient(to), by=by, reason=reason)


def void(*, by: Actor, reason: str, player: int, ladder: int | None) -> Change:
    chosen = Ladder(pk=ladder) if ladder else None
    return void_games_of(active_player(player), chosen, by=by, reason=reason)


def mark_ai(*, by: Actor, reason: str, player: int, is_ai: bool) -> Change:
    return set_ai(active_player(player), is_ai, by=by, reason=reason)


def _recipient(to: int | str) -> Player:
    return active_player(to) if isinstance(to, int) else create_player_labelled(to)
