"""A plan's new players, and whom each may be a misspelling of."""

import re
from typing import Any

from rapidfuzz import fuzz, process

from desk.imports.parsing.names import turned
from desk.imports.planning.plans import Plan
from players.lookup import LEAST_LIKENESS, is_telling
from players.models import Name, Player

PLAYERS_SHOWN = 200
MOST_COMPARISONS = 5_000_000


def newcomers_in(plan: Plan) -> list[dict[str, Any]]:
    """New players, first those whose names are like one on the site or an earlier one here."""
    resolver = plan.resolver
    new = [
        name
        for name in resolver.new_names.values()
        if name.kind == Name.Kind.MAIN and name.player_id not in resolver.ambiguous
    ]
    names = Name.objects.filter(player__merged_into=None, player__is_erased=False)
    known = list(names.values_list("search", "player__name", "player__qualifier")) if new else []
    searches = [search for search, *_player in known] + [name.search for name in new]
    labels = [str(Player(name=name, qualifier=extra)) for _search, name, extra in known]
    labels += [str(name.player) for name in new]

    newcomers = []
    for place, name in enumerate(new[: max(MOST_COMPARISONS // (len(searches) + 1), 1)]):
        # Names from one file are mostly different people, so they have to be closer.
        earlier = searches[len(known) : len(known) + place]
        alike = [at for *_rest, at in _alike(name, searches[: len(known)], fuzz.WRatio, 5)]
        alike += [len(known) + at for *_rest, at in _alike(name, earlier, fuzz.ratio, 10)]
        like = [turned(str(name.player)), *(labels[at] for at in alike)]
        like = list(dict.fromkeys(filter(None, like)))
        newcomers.append({"name": str(name.player), "like": like})
    newcomers += (
        {"name": str(name.player), "like": []} for name in new[len(newcomers) : PLAYERS_SHOWN]
    )
    return sorted(newcomers, key=lambda newcomer: not newcomer["like"])[:PLAYERS_SHOWN]


def _alike(name: Name, searches: list[str], scorer: Any, stricter: int) -> list[Any]:
    cutoff = LEAST_LIKENESS + stricter
    found = process.extract(name.search, searches, scorer=scorer, score_cutoff=cutoff, limit=3)
    found = [each for each in found if is_telling(name.search, each[0])]
    # "Table 1" is no slip for "Table 2".
    numbers = re.findall(r"\d+", name.search)
    return [each for each in found if not numbers or re.findall(r"\d+", each[0]) in ([], numbers)]
