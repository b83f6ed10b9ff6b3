"""Carrying out a plan: in short transactions under a hidden batch, which one last step shows."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from django.db import IntegrityError
from django.utils.translation import gettext as _

from core.bulk import batched, id_list
from core.locks import exclusive, write_lock
from core.refusals import Conflict
from desk.games import publish_batch, store_batch
from desk.imports.models import ColumnChoices, Import, SheetCopy
from desk.imports.planning.digests import GAME
from desk.imports.planning.plans import Plan
from desk.imports.progress import OnProgress
from desk.imports.storing import revising
from desk.imports.storing.byes import delete_old_byes, store_byes
from desk.imports.storing.clearing import clear_leftovers
from desk.imports.storing.parts import join_parts
from desk.imports.storing.undoing import ImportPublished
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.events.journal import changing
from ladder.kinds.drafts import seats_of
from ladder.models import Batch, Change
from players.models import FormerSlug, Name, Player
from players.spelling import free_slug
from tournaments.editions import add_tournament

PLAYERS_AT_A_TIME = 5000
TOURNAMENTS_AT_A_TIME = 200
MAPPINGS_KEPT = 20


@contextmanager
def importing(*, wait: bool = True) -> Iterator[bool]:
    """Imports take turns, so none plans with what another is about to add or to take back."""
    with exclusive("imports", wait=wait) as acquired:
        if acquired:
            clear_leftovers()
        yield acquired


def store(plan: Plan, on_progress: OnProgress) -> Change | None:
    """Call this within the same `importing` as the plan was made. None if nothing was new."""
    plan.check_ready()
    if plan.is_empty and not plan.revision.copies:
        _remember_columns(plan)
        return None
    with write_lock():
        record = Import.objects.create(batch=Batch.objects.create(ladder=plan.ladder))
    try:
        _store_players(plan, record)
        _store_tournaments(plan, record)
        return _publish(plan, record, _store_games(plan, record, on_progress))
    except BaseException as error:
        clear_leftovers()
        if isinstance(error, IntegrityError):
            raise _overtaken() from error
        raise


def _overtaken() -> Conflict:
    return Conflict(_("Players or games changed during the import. Nothing was stored: try again."))


def _note_made(record: Import, what: str, ids: list[int]) -> None:
    record.made.setdefault(what, []).extend(ids)
    record.save(update_fields=["made"])


def _store_players(plan: Plan, record: Import) -> None:
    """The resolver's own objects get their real ids, and stay under their negative ones."""
    players, names = plan.resolver.new_players.values(), plan.resolver.new_names.values()
    taken = set()
    for model in (Player, FormerSlug) if players else ():
        taken |= set(model.objects.values_list("slug", flat=True))
    for player in players:
        player.pk, player.slug = None, free_slug(str(player), "player", taken.__contains__)
        taken.add(player.slug)
    for some_players in batched(list(players), PLAYERS_AT_A_TIME):
        with write_lock():
            _note_made(record, "players", [p.pk for p in Player.objects.bulk_create(some_players)])
    for name in names:
        name.pk, name.player = None, name.player  # Assigning copies the player's new id.
    for some_names in batched(list(names), PLAYERS_AT_A_TIME):
        with write_lock():
            _note_made(record, "names", [name.pk for name in Name.objects.bulk_create(some_names)])

    ids = {old: (name.player_id, name.pk) for old, name in plan.resolver.new_names.items()}
    for seat in seats_of(plan.games + [each.row for each in plan.revision.corrections]):
        if seat.name_id in ids:
            seat.player_id, seat.name_id = ids[seat.name_id]
        if seat.handover_name_id in ids:
            seat.handover_name_id = ids[seat.handover_name_id][1]
    for start in plan.starts:
        start.player = start.player  # Likewise.


def _store_tournaments(plan: Plan, record: Import) -> None:
    for editions in batched(plan.editions, TOURNAMENTS_AT_A_TIME):
        with write_lock():
            made = []
            for edition in editions:
                tournament = edition.stored or add_tournament(
                    plan.ladder, edition.name, edition.starts_on, edition.ends_on, edition.k
                )
                made += [] if edition.stored else [tournament.pk]
                for row in edition.rows:
                    row.tournament_id = tournament.pk
            made += join_parts(plan.ladder, editions, plan.reading.parts)
            _note_made(record, "tournaments", made)


def _store_games(plan: Plan, record: Import, on_progress: OnProgress) -> list[int]:
    stage, total = _("Storing the games"), len(plan.games)
    ids = store_batch(record.batch, plan.games, lambda done: on_progress(stage, done, total))
    for copy in plan.revision.copies:
        games = copy[GAME]
        games[games < 0] = np.array(ids, np.int32)[-1 - games[games < 0]]
        SheetCopy.objects.create(record=record, rows=copy.packed())
    return ids


def _publish(plan: Plan, record: Import, ids: list[int]) -> Change | None:
    ladder = plan.ladder
    with changing(plan.by, rated_once=True) as journal:
        _check_names_unmoved(plan)
        _remember_columns(plan)
        SheetCopy.objects.filter(pk__in=id_list(plan.revision.replaced)).update(replaced_by=record)
        _note_made(record, "voided", [game.pk for game in plan.revision.voids])
        tournaments = revising.touched_tournaments(plan)
        days, parts = revising.days_played(tournaments), revising.correct(plan)
        if plan.starts:
            parts.append(set_starting_ratings(ladder, plan.starts, by=plan.by).pk)
        old_byes = delete_old_byes(plan.revision.old_byes)
        store_byes(plan.editions, record)
        sequences = revising.sequences(plan)
        publish_batch(journal, record.batch, plan.games, ids)
        if plan.is_empty:
            return None
        moves = revising.put_in_order(journal, plan, ids, sequences)
        fitted = revising.fit_days(tournaments, days)
        with_byes = {each.stored.pk for each in plan.editions if each.stored and each.byes}
        with_byes |= {bye.tournament_id for bye in plan.revision.old_byes}
        event = ImportPublished(
            batch=record.pk,
            games=len(plan.games),
            new_players=len(plan.resolver.new_players),
            parts=parts,
            revised=len(plan.revision.corrections) + len(plan.revision.voids) + plan.revision.moved,
            moves=moves,
            old_byes=old_byes,
            days=fitted,
            tournaments=sorted(with_byes | {each["tournament"] for each in fitted}),
            removed=revising.remove_emptied(plan, tournaments),
        )
        record.change = journal.log(event, ladder)
        record.save(update_fields=["change"])
        return record.change


def _check_names_unmoved(plan: Plan) -> None:
    """A merge or a split meanwhile would not have reached the games that were stored after it."""
    used = (name for name in plan.resolver.names if name.pk > 0)
    owners = {name.pk: name.player_id for name in used}
    names = Name.objects.filter(pk__in=id_list(owners), player__merged_into=None)
    if dict(names.values_list("pk", "player")) != owners:
        raise _overtaken()


def _remember_columns(plan: Plan) -> None:
    if plan.answers.columns or plan.answers.meanings:
        choices, _created = ColumnChoices.objects.get_or_create(ladder=plan.ladder)
        chosen = [layout.mapping for layout in plan.layouts if layout.mapping]
        older = [mapping for mapping in choices.mappings if mapping not in chosen]
        choices.mappings = (chosen + older)[:MAPPINGS_KEPT]
        choices.meanings = plan.meanings.known
        choices.save()
