"""A player's record with each of those who have been on their side."""

from typing import NamedTuple

import numpy as np
from django.db.models import F

from core.arrays import Packed
from core.bulk import fetch_columns, id_list
from ladder.kinds.columns import Result
from ladder.models import Seat
from players.models import Player


class Partnership(NamedTuple):
    partner: Player
    games: int
    wins: int
    draws: int
    losses: int


def partners_in(entries: Packed, player: Player, limit: int) -> list[Partnership]:
    """In these entries of the player's history, the most frequent first."""
    if not len(entries):
        return []
    entries = entries[np.argsort(entries["game"])]
    seats = fetch_columns(
        Seat.objects.filter(game__in=id_list(entries["game"])),
        {name: (F(name), np.int32) for name in ("game", "player", "side")},
    )
    own = np.searchsorted(entries["game"], seats["game"])
    is_partner = (seats["side"] == entries["side"][own]) & (seats["player"] != player.pk)
    ids, which = np.unique(seats["player"][is_partner], return_inverse=True)
    counts = np.zeros((len(ids), len(Result)), np.int64)
    np.add.at(counts, (which, entries["result"][own[is_partner]]), 1)
    chosen = np.argsort(-counts.sum(axis=1), kind="stable")[:limit]
    players = Player.objects.in_bulk(ids[chosen].tolist())
    return [
        Partnership(players[pk], wins + draws + losses, wins, draws, losses)
        for pk, (_none, losses, draws, wins) in zip(
            ids[chosen].tolist(), counts[chosen].tolist(), strict=True
        )
    ]
