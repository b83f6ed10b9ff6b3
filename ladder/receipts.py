"""A game's working, and the same for a game that is only proposed."""

from dataclasses import replace
from datetime import datetime

import numpy as np
from django.utils import timezone

from ladder.models import Game, Ladder
from ladder.rating_changes import pending_games
from ladder.replay import storage
from ladder.replay.histories import Histories, ratings_of
from ladder.systems.checks import GameChecker
from ladder.systems.drafts import GameDraft
from ladder.systems.receipts import Receipt
from ladder.systems.table import FOREVER, to_micros
from players.models import Player


def receipt_of(game: Game) -> Receipt | None:
    """None for a void game, and for one whose ratings are pending. Seats are in order of side."""
    if game.is_void or (game.outcome and pending_games([game])):
        return None
    ladder, draft = game.ladder, _by_side(game.as_draft())
    histories = _histories_for(ladder, draft, game.played_at if game.outcome else timezone.now())
    if game.outcome:
        at, played = histories.entries["at"], to_micros(game.played_at)
        earlier = at < played
        if (histories.entries["game"][at == played] != game.pk).any():
            peers = ladder.games.filter(played_at=game.played_at, sequence__lt=game.sequence)
            earlier |= np.isin(histories.entries["game"], list(peers.values_list("pk", flat=True)))
        histories = histories.keeping(earlier)
    k = 0 if game.unrated_label or not game.outcome else game.effective_k
    return _explain(ladder, draft, histories, k)


def forecast(ladder: Ladder, game: GameDraft) -> list[tuple[str, GameDraft, Receipt]]:
    """What each possible result of a proposed game would do, with seats in order of side."""
    system, checker = ladder.system, GameChecker(ladder.system, timezone.now())
    histories = _histories_for(ladder, game, game.played_at)
    with_ai = Player.objects.filter(
        pk__in=[seat.player_id for seat in game.seats], is_ai=True
    ).exists()
    forecasts = []
    for description, result in system.possible_results(game):
        checker.check(result)
        k = 0 if with_ai or result.unrated else 1 if result.k is None else result.k
        ended = _by_side(result)
        forecasts.append((description, ended, _explain(ladder, ended, histories, k)))
    return forecasts


def _by_side(game: GameDraft) -> GameDraft:
    return replace(game, seats=sorted(game.seats, key=lambda seat: seat.side))


def _histories_for(ladder: Ladder, game: GameDraft, until: datetime) -> Histories:
    players = [seat.player_id for seat in game.seats]
    if ladder.system.looks_back:
        players += storage.everyone_on(ladder).tolist()
    times = filter(
        None, [game.played_at, game.started_at, *(seat.joined_at for seat in game.seats)]
    )
    return storage.load_histories(ladder, players, to_micros(min(times)), to_micros(until))


def _explain(ladder: Ladder, game: GameDraft, before: Histories, k: float) -> Receipt:
    seated = np.searchsorted(before.players, [seat.player_id for seat in game.seats])
    table = ladder.system.table_of(game, k)._replace(player=seated.astype(np.int32))
    return ladder.system.explain(game, table, ratings_of(before.closing), before.past(FOREVER))
