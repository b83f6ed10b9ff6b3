"""The leaderboard that a plan would give."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from desk.imports.planning.ordering import in_sheet_order
from desk.imports.planning.plans import Plan
from ladder.kinds.drafted import columns_of
from ladder.ratings.rehearsals import leaders_after
from players.models import Player

LEADERS_SHOWN = 20


def leaders_with(plan: Plan) -> Iterator[dict[str, Any]]:
    """This uses up the plan's games."""
    ladder, new = plan.ladder, plan.resolver.new_players
    revision = plan.revision
    stored = ladder.tournaments.values_list("pk", "k")
    k: dict[int | None, float] = dict(stored) if revision.corrections else {}
    k |= {e.stored.pk: e.new_k for e in plan.editions if e.stored and e.new_k is not None}
    # Editions that are not stored have no ids yet, so all go by negative ones.
    for place, edition in enumerate(plan.editions, 1):
        k[-place] = edition.k if edition.new_k is None else edition.new_k
        for row in edition.rows:
            row.tournament_id = -place
    fixes = {each.game.pk: each.draft() for each in revision.corrections}
    replaced = [*fixes, *(game.pk for game in revision.voids)]
    drafts = [*fixes.values(), *plan.games]
    ids = np.append(np.fromiter(fixes, np.int32), -1 - np.arange(len(plan.games), dtype=np.int32))
    ids = ids[np.fromiter((bool(draft.outcome) for draft in drafts), bool, len(drafts))]
    ai = [name.player_id for name in plan.resolver.names if name.player.is_ai]
    drafted = columns_of(ladder.kind, drafts := [d for d in drafts if d.outcome], k, ai)
    drafted.ids[:] = ids
    for held in (drafts, plan.games, plan.editions, revision.copies):
        held.clear()  # A million rows and their replay would not fit in memory together.
    order = partial(in_sheet_order, revision.orders)
    leaders = leaders_after(ladder, drafted, replaced, plan.starts, LEADERS_SHOWN, order)
    players = Player.objects.in_bulk([leader.player_id for leader in leaders]) | new
    for pk, rank, rating, games in leaders:
        shown = {"rank": rank, "name": str(players[pk]), "rating": ladder.show(rating)}
        yield shown | {"games": games, "is_new": pk in new}
