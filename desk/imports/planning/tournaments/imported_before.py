"""What earlier imports, and the site since, have settled about a file's tournaments."""

from dataclasses import dataclass, field

import numpy as np

from core.arrays import Ints
from desk.imports.planning.comparing.aligning import NONE
from desk.imports.planning.comparing.comparisons import Comparison
from desk.imports.planning.digests import stated_k


@dataclass
class ImportedBefore:
    # By tournament: the K that the sheet still has for games which follow the tournament's.
    usual_k: dict[int, float] = field(default_factory=dict)
    # The tournaments in which the sheet has changed the K of every game.
    with_new_k: set[int] = field(default_factory=set)
    # By the `id` of a row: how much higher its game's round is, as after a join.
    round_shifts: dict[int, int] = field(default_factory=dict)


def follow_the_site(comparison: Comparison) -> ImportedBefore:
    """Also gives each row that stays in its tournament the one that its game has on the site."""
    rows, new, changed = comparison.rows, comparison.new, comparison.changed_fields()
    stays = (new.partners != NONE) & (new.digests["tournament"] != 0)
    stays[changed["tournament"]] = stays[changed["played_at"]] = False
    these = np.flatnonzero(stays)
    those = new.partners[these]
    homes = comparison.on_site("tournament", those)
    ids = {pk: pk or None for pk in np.unique(homes).tolist()}  # Rows share these objects.
    for this, home in zip(these.data, homes.data, strict=True):
        rows[this].tournament_id = ids[home]

    follows = (comparison.on_site("has_k", those) | comparison.on_site("is_void", those)) == 0
    has_new_k = np.isin(these, changed["k"])
    unchanged, examples = np.unique(homes[follows & ~has_new_k], return_index=True)
    usual = (stated_k(rows[this]) for this in these[follows & ~has_new_k][examples])

    stored = comparison.stored
    counted = stored["tournament"][stored["is_void"] == 0]
    sizes = np.bincount(counted, minlength=max(ids, default=0) + 1)
    restated, counts = np.unique(homes[follows & has_new_k], return_counts=True)

    stays[changed["round"]] = False
    return ImportedBefore(
        usual_k=dict(zip(unchanged.tolist(), usual, strict=True)),
        with_new_k={*restated[counts == sizes[restated]].tolist()},
        round_shifts=_round_shifts(comparison, np.flatnonzero(stays & (new.digests["round"] != 0))),
    )


def _round_shifts(comparison: Comparison, these: Ints) -> dict[int, int]:
    rows = comparison.rows
    on_site = comparison.on_site("round", comparison.new.partners[these])
    shifts = on_site - np.fromiter((rows[this].round for this in these.data), np.int32)
    shifted = np.flatnonzero((shifts != 0) & (on_site != NONE))
    return {id(rows[these[at]]): int(shifts[at]) for at in shifted}
