"""Carrying out what a file changes in the games of earlier imports, within the publishing step."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django.db.models import Max, Min
from django.utils import timezone

from core.arrays import from_micros
from core.bulk import id_list
from core.stock_phrases import stock_phrase
from desk.imports.models import Import
from desk.imports.planning.ordering import arranged
from desk.imports.planning.plans import Plan
from desk.imports.storing.clearing import unused
from ladder.actions.corrections import correct_game, void_game
from ladder.actions.settings import change_k
from ladder.events.journal import Journal
from ladder.models import BaseTournament, Game
from tournaments.models import Tournament
from tournaments.ordering import Moves, store_moves
from tournaments.removing import remove

CHANGED_IN_FILE = stock_phrase("Changed in an imported file")
GONE_FROM_FILE = stock_phrase("No longer in an imported file")

Spans = dict[int, tuple[date, date]]  # The first and last days, by tournament.


def correct(plan: Plan) -> list[int]:
    """Returns the ids of the changes."""
    parts, reason = [], CHANGED_IN_FILE
    for correction in plan.revision.corrections:
        if (draft := correction.draft()) != (game := correction.game).as_draft():
            parts.append(correct_game(game, draft, by=plan.by, reason=reason, version=game.version))
    for edition in plan.editions:
        if edition.stored and edition.new_k is not None:
            parts.append(change_k(edition.stored, edition.new_k, by=plan.by, reason=reason))
    for game in plan.revision.voids:
        reason = GONE_FROM_FILE
        parts.append(void_game(game, by=plan.by, reason=reason, version=game.version))
    return [change.pk for change in parts]


def sequences(plan: Plan) -> dict[int, int]:
    """Those of all games at the times that the plan puts in order."""
    games = Game.including_unpublished.filter(ladder=plan.ladder)
    return {
        pk: sequence
        for time in plan.revision.orders
        for pk, sequence in games.filter(played_at=from_micros(time)).values_list("pk", "sequence")
    }


def put_in_order(journal: Journal, plan: Plan, ids: Sequence[int], before: dict[int, int]) -> Moves:
    """The games of each time share out the numbers that they hold. `ids` are the new games'."""
    moves = []
    for time, wanted in plan.revision.orders.items():
        games = plan.ladder.games.filter(played_at=from_micros(time)).oldest_first()
        held = dict(games.values_list("pk", "sequence"))
        order = arranged(
            list(held), [(pk if pk > 0 else ids[-1 - pk], unplaced) for pk, unplaced in wanted]
        )
        now = dict(zip(order, held.values(), strict=True))
        if now != held:
            store_moves([[pk, held[pk], new] for pk, new in now.items() if new != held[pk]])
            journal.mark_stale(plan.ladder, from_micros(time))
        moves += [[pk, before[pk], new] for pk, new in now.items() if new != before[pk]]
    return moves


def touched_tournaments(plan: Plan) -> set[int]:
    games = [each.game for each in plan.revision.corrections if each.changes_tournament]
    losing = {game.tournament_id for game in games + plan.revision.voids if game.tournament_id}
    losing |= {bye.tournament_id for bye in plan.revision.old_byes}
    return losing | {edition.stored.pk for edition in plan.editions if edition.stored}


def days_played(tournaments: Iterable[int]) -> Spans:
    games = Game.objects.filter(tournament__in=id_list(tournaments), is_void=False)
    found = games.values_list("tournament").annotate(Min("played_at"), Max("played_at"))
    return {pk: (timezone.localdate(first), timezone.localdate(last)) for pk, first, last in found}


def fit_days(tournaments: Iterable[int], before: Spans) -> list[dict[str, Any]]:
    """A tournament's days cover its games, and an end that was its games' own follows them."""
    changed, now = [], days_played(tournaments)
    for tournament in BaseTournament.objects.filter(pk__in=id_list(now)):
        old = tournament.starts_on, tournament.ends_on
        new = [
            played if own == was else wider(own, played)
            for own, was, played, wider in zip(
                old,
                before.get(tournament.pk, (None, None)),
                now[tournament.pk],
                (min, max),
                strict=True,
            )
        ]
        if tuple(new) != old:
            tournament.starts_on, tournament.ends_on = new
            tournament.save(update_fields=["starts_on", "ends_on"])
            days = {"before": list(map(str, old)), "after": list(map(str, new))}
            changed.append({"tournament": tournament.pk, **days})
    return changed


def remove_emptied(plan: Plan, tournaments: set[int]) -> list[dict[str, Any]]:
    """Those that an import made, and that nothing uses now that their rows name another."""
    emptied = unused(
        Tournament.objects.filter(pk__in=id_list(tournaments), parts=None), (Tournament,)
    )
    made = Import.objects.ids_made(plan.ladder, "tournaments") if tournaments else []
    return [remove(each) for each in emptied.filter(pk__in=id_list(made))]
