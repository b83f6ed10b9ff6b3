"""A game's working, and the same for a game that is only proposed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial

import numpy as np
from django.utils import timezone

from core.arrays import FOREVER, to_micros
from ladder.formulas.base import Past
from ladder.formulas.receipts import Receipt
from ladder.kinds.checks import GameChecker, check_size
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import GameDraft
from ladder.models import Game, Ladder
from ladder.ratings.changes import pending_games
from ladder.replay import storage
from ladder.replay.histories import Histories, ratings_of
from ladder.replay.totals import total_at
from ladder.scopes import Scope
from players.models import Player


def receipt_of(game: Game) -> Receipt | None:
    """None for a void game, and for one whose ratings are pending. Seats are in order of side."""
    if game.is_void or (game.outcome and pending_games([game])):
        return None
    ladder, draft = game.ladder, game.as_draft().by_side()
    histories = _histories_for(ladder, draft, game.played_at if game.outcome else timezone.now())
    if game.outcome:
        at, played = histories.entries["at"], to_micros(game.played_at)
        earlier = at < played
        if (histories.entries["game"][at == played] != game.pk).any():
            peers = ladder.games.filter(played_at=game.played_at, sequence__lt=game.sequence)
            earlier |= np.isin(histories.entries["game"], list(peers.values_list("pk", flat=True)))
        histories = histories.keeping(earlier)
    k = 0 if game.unrated_label or not game.outcome else game.effective_k
    return _explain(ladder, replace(draft, k=k), histories, stored=game)


def forecast(ladder: Ladder, game: GameDraft) -> list[tuple[str, GameDraft, Receipt]]:
    """What each possible result of a proposed game would do, with seats in order of side."""
    check_size(game)
    kind, checker = ladder.kind, GameChecker(ladder.kind, timezone.now())
    histories = _histories_for(ladder, game, game.played_at)
    ai = list(Player.objects.filter(is_ai=True).values_list("pk", flat=True))
    forecasts = []
    for description, result in kind.possible_results(game):
        checker.check(result)
        ended = result.by_side()
        forecasts.append((description, ended, _explain(ladder, ended, histories, ai)))
    return forecasts


def _histories_for(ladder: Ladder, game: GameDraft, until: datetime) -> Histories:
    scope, players = Scope(ladder), [seat.player_id for seat in game.seats]
    since = to_micros(game.played_at)
    if ladder.formula.looks_back:
        since = min(since, ladder.formula.looks_back_to(columns_of(ladder.kind, [game])))
    return storage.load_histories(scope, players, since, to_micros(until))


def _explain(
    ladder: Ladder,
    game: GameDraft,
    before: Histories,
    ai: Sequence[int] = (),
    stored: Game | None = None,
) -> Receipt:
    columns = columns_of(ladder.kind, [game], ai=ai).among(before.players)
    past = Past(FOREVER, before.ratings_at, cache(partial(total_at, ladder, before=stored)))
    return ladder.formula.explain(game, columns, ratings_of(before.closing), past)
