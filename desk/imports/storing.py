"""Carrying out a plan: in short transactions under a hidden batch, which one last step shows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from django.db import IntegrityError
from django.db.models.functions import Greatest, Least
from django.utils.translation import gettext as _

from desk.imports.models import ColumnChoices, Import
from desk.imports.plans import Plan, Report
from desk.imports.rows import Row
from desk.imports.undoing import clear_leftovers, pause_for_other_writers
from ladder.bulk import id_list
from ladder.models import Batch, Change, Event, Game
from ladder.models.game import GAME_FIELDS
from ladder.replay.drafted import seats_of
from ladder.systems.drafts import GameDraft
from ladder.transactions import exclusive, writing
from ladder.writes.corrections import correct_game
from ladder.writes.games import check_open, store_hidden_games
from ladder.writes.ladders import set_starting_ratings
from ladder.writes.log import changing
from players.models import FormerSlug, Name, Player
from players.refusals import Conflict
from players.spelling import free_slug
from tournaments.editions import add_tournament

T = TypeVar("T")

SEATS_AT_A_TIME = 100_000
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


def store(plan: Plan, report: Report) -> Change | None:
    """Call this within the same `importing` as the plan was made. None if nothing was new."""
    plan.check_ready()
    if plan.is_empty and not len(plan.further_prints):
        _remember_columns(plan)
        return None
    with writing():
        record = Import.objects.create(batch=Batch.objects.create(ladder=plan.ladder))
    try:
        _store_players(plan, record)
        _store_tournaments(plan, record)
        _store_games(plan, record, report)
        return _publish(plan, record)
    except IntegrityError as error:
        clear_leftovers()
        raise _overtaken() from error
    except BaseException:
        clear_leftovers()
        raise


def _overtaken() -> Conflict:
    return Conflict(_("Players or games changed during the import. Nothing was stored: try again."))


def _in_turns(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        if start:
            pause_for_other_writers()
        yield items[start : start + size]


def _note_made(record: Import, kind: str, ids: list[int]) -> None:
    record.made.setdefault(kind, []).extend(ids)
    record.save(update_fields=["made"])


def _store_players(plan: Plan, record: Import) -> None:
    """The roster's own objects get their real ids, and stay under their negative ones."""
    players, names = plan.roster.new_players.values(), plan.roster.new_names.values()
    taken = set()
    for model in (Player, FormerSlug) if players else ():
        taken |= set(model.objects.values_list("slug", flat=True))
    for player in players:
        player.pk, player.slug = None, free_slug(str(player), "player", taken.__contains__)
        taken.add(player.slug)
    for some_players in _in_turns(list(players), PLAYERS_AT_A_TIME):
        with writing():
            _note_made(record, "players", [p.pk for p in Player.objects.bulk_create(some_players)])
    for name in names:
        name.pk, name.player = None, name.player  # Assigning copies the player's new id.
    for some_names in _in_turns(list(names), PLAYERS_AT_A_TIME):
        with writing():
            _note_made(record, "names", [name.pk for name in Name.objects.bulk_create(some_names)])

    ids = {old: (name.player_id, name.pk) for old, name in plan.roster.new_names.items()}
    for seat in seats_of(plan.games + [row for _game, row in plan.corrections]):
        if seat.name_id < 0:
            seat.player_id, seat.name_id = ids[seat.name_id]
        if seat.handover_name_id in ids:
            seat.handover_name_id = ids[seat.handover_name_id][1]
    for start in plan.starts:
        start.player = start.player  # Likewise.


def _store_tournaments(plan: Plan, record: Import) -> None:
    for editions in _in_turns(plan.editions, TOURNAMENTS_AT_A_TIME):
        with writing():
            made = []
            for edition in editions:
                event = edition.stored or add_tournament(
                    plan.ladder, edition.name, edition.starts_on, edition.ends_on, edition.k
                )
                made += [] if edition.stored else [event.pk]
                for row in edition.rows:
                    row.event_id = event.pk
            _note_made(record, "tournaments", made)


def _store_games(plan: Plan, record: Import, report: Report) -> None:
    seats = max((len(row.seats) for row in islice(plan.games, 1000)), default=1)
    done = 0
    for games in _in_turns(plan.games, max(SEATS_AT_A_TIME // seats, 1)):
        report(_("Storing the games"), done, len(plan.games))
        plan.prints["game"][done : done + len(games)] = store_hidden_games(record.batch, games)
        done += len(games)
    record.fingerprints = plan.prints.tobytes() + plan.further_prints.tobytes()
    record.save(update_fields=["fingerprints"])


def _publish(plan: Plan, record: Import) -> Change | None:
    ladder = plan.ladder
    with changing(plan.by) as journal:
        ladder.refresh_from_db()
        check_open(ladder)
        _check_names_unmoved(plan)
        _remember_columns(plan)
        parts = [
            change.pk for game, row in plan.corrections if (change := _correct(plan, game, row))
        ]
        if plan.starts:
            parts.append(set_starting_ratings(ladder, plan.starts, by=plan.by).pk)
        for edition in plan.editions:
            if edition.stored:
                Event.objects.filter(pk=edition.stored.pk).update(
                    starts_on=Least("starts_on", edition.starts_on),
                    ends_on=Greatest("ends_on", edition.ends_on),
                )
        Batch.objects.filter(pk=record.pk).update(is_published=True)
        if plan.is_empty:
            return None
        if plan.games:
            # A replay from the start is the quicker, unless most of the ladder lies before.
            is_most = len(plan.games) > ladder.game_count
            journal.mark_stale(ladder, None if is_most else plan.games[0].played_at)
        record.change = journal.log(
            "import.published",
            [ladder],
            batch=record.pk,
            games=len(plan.games),
            new_players=len(plan.roster.new_players),
            parts=parts,
        )
        record.save(update_fields=["change"])
        return record.change


def _check_names_unmoved(plan: Plan) -> None:
    """A merge or a split meanwhile would not have reached the games that were stored after it."""
    used = (name for name in plan.roster.names if name.pk > 0)
    owners = {name.pk: name.player_id for name in used}
    names = Name.objects.filter(pk__in=id_list(owners), player__merged_into=None)
    if dict(names.values_list("pk", "player")) != owners:
        raise _overtaken()


def corrected(game: Game, row: Row) -> GameDraft:
    """The game with the row's result. It stays in its tournament and round."""
    told = GameDraft(seats=row.seats, **{name: getattr(row, name) for name in GAME_FIELDS})
    return replace(
        told,
        played_at=game.played_at if row.offset is None else row.played_at,
        event_id=game.event_id,
        round=game.round,
        external_id=game.external_id,
    )


def _correct(plan: Plan, game: Game, row: Row) -> Change | None:
    if (draft := corrected(game, row)) == game.as_draft():
        return None
    reason = _("Changed in an imported file")
    return correct_game(game, draft, by=plan.by, reason=reason, version=game.version)


def _remember_columns(plan: Plan) -> None:
    if plan.answers.columns:
        choices, _created = ColumnChoices.objects.get_or_create(ladder=plan.ladder)
        chosen = [layout.mapping for layout in plan.layouts if layout.mapping]
        older = [mapping for mapping in choices.mappings if mapping not in chosen]
        choices.mappings = (chosen + older)[:MAPPINGS_KEPT]
        choices.save()
