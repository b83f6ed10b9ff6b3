"""Who has which seed. Call these within `write_lock`. Nothing here logs."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import models
from django.utils.translation import gettext as _, gettext_lazy, ngettext

from core.refusals import Conflict, Refusal
from players.models import Player
from tournaments.brackets.layouts import rounds_for
from tournaments.brackets.playing import Bracket
from tournaments.models import MOST_ENTRIES, Entry, Tournament
from tournaments.rounds import Schedule
from tournaments.teams import captain_for


class Seeding(models.TextChoices):
    RATING = "rating", gettext_lazy("By rating")
    RANDOM = "random", gettext_lazy("At random")


def check_field_size(size: int, field: str = "") -> None:
    if not 2 <= size <= MOST_ENTRIES:
        message = ngettext(
            "A bracket needs from 2 to %d entrant.",
            "A bracket needs from 2 to %d entrants.",
            MOST_ENTRIES,
        )
        raise Refusal(message % MOST_ENTRIES, field)


def seeds_as_json(seeds: Mapping[int, int]) -> list[list[int]]:
    """Each is a seed and its player."""
    return sorted(map(list, seeds.items()))


def seed_field(schedule: Schedule, by_hand: Sequence[Player | None], rest: str) -> dict[int, int]:
    """Players' ids by seed. Whoever is not seeded `by_hand` fills its gaps, and then follows."""
    chosen = [player and captain_for(schedule.tournament, player) for player in by_hand]
    playing, unseeded = set(schedule.playing), set(schedule.playing)
    for player in filter(None, chosen):
        if player.pk not in playing:
            raise Refusal(_("%s is not playing in this tournament.") % player, "seeds")
        if player.pk not in unseeded:
            raise Refusal(_("%s is seeded twice.") % player, "seeds")
        unseeded.remove(player.pk)
    others = [entrant.id for entrant in schedule.seeded_entrants() if entrant.id in unseeded]
    if rest == Seeding.RANDOM:
        random.shuffle(others)
    waiting = iter(others)
    order = [player.pk if player else next(waiting, None) for player in chosen]
    return dict(enumerate(filter(None, [*order, *waiting]), 1))


def store_seeds(tournament: Tournament, seeds: Mapping[int, int]) -> None:
    tournament.entries.update(seed=None)
    Entry.objects.bulk_create(
        (Entry(tournament=tournament, player_id=pk, seed=seed) for seed, pk in seeds.items()),
        update_conflicts=True,
        unique_fields=["tournament", "player"],
        update_fields=["seed"],
    )


def seed_latecomers(tournament: Tournament, players: Sequence[Player]) -> None:
    """Each takes the place of a bye that no played match depends on."""
    if not (bracket := tournament.rules.bracket(tournament)):
        return
    seeds = dict(bracket.seeds)
    for player in players:
        if player.pk not in seeds.values():
            if not (seed := _free_seed(bracket, seeds, player.pk)):
                message = _("%s has no place in the bracket, unless its draw is taken back.")
                raise Conflict(message % player, "players")
            seeds[seed] = player.pk
    store_seeds(tournament, seeds)


def _free_seed(bracket: Bracket, seeds: dict[int, int], player: int) -> int | None:
    if not bracket.games:  # A full bracket can still grow by a round.
        return min(set(range(1, len(seeds) + 2)) - seeds.keys())
    size, busy = 2 ** rounds_for(max(seeds)), {p for m in bracket.games.values() for p in m.players}
    for seed in range(1, 0 if bracket.is_finished else size + 1):
        if seed not in seeds and seeds.get(size + 1 - seed) not in busy:
            with_them = replace(bracket, seeds=seeds | {seed: player})
            if bracket.games.keys() <= with_them.games.keys():
                return seed
    return None
