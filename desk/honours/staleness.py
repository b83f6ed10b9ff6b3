"""Whose stored places may be out of date. The log tells, so a write pays nothing for honours."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.bulk import id_list
from core.prepared import prepared
from desk.honours.models import Bookmark
from desk.imports.storing.undoing import ImportEvent
from ladder.actions.corrections import GameCorrected, GameEvent, GameRecorded
from ladder.actions.settings import SettingsChanged
from ladder.events.base import Event, PlayerEvent
from ladder.models import Change, Game
from tournaments.events import TournamentDeleted
from tournaments.joining import Regrouping
from tournaments.models import FINAL_STAGE, Entry, Tournament

# These move no place: whole actions, or the nouns before their dots. Any other event that does
# not say what it touched stands for all of its ladders.
HARMLESS = {
    *("key", "match", "organiser", "queue", "request", "season", "site", "event.k", "name.added"),
    *("news", "webhook"),
    *("ladder.archived", "ladder.renamed", "ladder.reopened", "ladder.starts"),
    *("link", "player.created", "player.external_id", "player.renamed"),
}


def current_bookmark() -> Bookmark:
    [(latest,)] = _latest_change.rows() or [(0,)]
    return Bookmark(pk=1, change=latest, day=timezone.localdate())


@prepared
def _latest_change() -> QuerySet[Change, Any]:
    return Change.objects.order_by("-pk").values_list("pk")[:1]


@prepared
def stored_bookmarks() -> QuerySet[Bookmark]:
    return Bookmark.objects.all()


@prepared
def _actions_since(change_id: int) -> QuerySet[Change, Any]:
    """Nearly every change is a new game outside any tournament, which moves no place."""
    changes = Change.objects.filter(pk__gt=change_id).order_by()
    others = changes.exclude(action=GameRecorded.action, game__tournament=None)
    return others.values_list("action").distinct()


def _is_harmless(action: str) -> bool:
    return action in HARMLESS or action.partition(".")[0] in HARMLESS


def is_up_to_date(stored: Bookmark | None) -> bool:
    """A quick look, which is enough for most readers. If not, ask `stale_tournaments`."""
    if stored is None or stored.day != timezone.localdate():
        return False
    return all(_is_harmless(action) for (action,) in _actions_since.rows(stored.change))


def stale_tournaments(stored: Bookmark | None, now: Bookmark) -> QuerySet[Tournament]:
    """A change to an event reaches its parts, and one to a part its event and its knockout."""
    if stored is None:
        return Tournament.objects.all()
    ids, ladders = _touched_by(Change.objects.filter(pk__gt=stored.change))
    touched = Tournament.objects.filter(
        Q(pk__in=id_list(ids)) | Q(ladder__in=ladders) | _ended_between(stored.day, now.day)
    )
    parents = dict(touched.values_list("pk", "parent"))
    own, events = id_list(parents), id_list(filter(None, parents.values()))
    return Tournament.objects.filter(
        Q(pk__in=own)
        | Q(parent__in=own)
        | Q(pk__in=events)
        | Q(parent__in=events, stage=FINAL_STAGE)
    )


def _ended_between(*days: date) -> Q:
    """A change of time zone can turn the day back."""
    return Q(ends_on__gte=min(days), ends_on__lt=max(days))


def _touched_by(changes: QuerySet[Change]) -> tuple[set[int], set[int]]:
    """The ids of tournaments, and of whole ladders."""
    ids: set[int | None] = {*changes.values_list("game__tournament", flat=True).distinct()}
    ladders: set[int] = set()
    for change in changes.exclude(action=GameRecorded.action):
        if not _is_harmless(change.action):
            if (named := _tournaments_in(Event.of(change))) is None:
                ladders.update(change.ladders.values_list("pk", flat=True))
            else:
                ids.update(named)
    return set(filter(None, ids)), ladders


def _tournaments_in(event: Event) -> Iterable[int | None] | None:
    """Apart from that of its game. None if it does not say."""
    form, games = event.public_form(), Game.including_unpublished
    match event:
        case GameCorrected():
            return [event.before["tournament_id"]]
        case GameEvent() | PlayerEvent():
            entered = Entry.objects.filter(player__in=event.about()).values_list("tournament")
            moved = games.filter(pk__in=id_list(form.get("games", []))).values_list("tournament")
            return [pk for (pk,) in moved.union(entered.order_by())]
        case ImportEvent():
            played = games.filter(batch=event.batch).values_list("tournament", flat=True)
            return [*event.tournaments, *played.distinct()]
        case SettingsChanged():  # The formula's settings move only ratings.
            of_kind = {setting.name for setting in event.change.ladders.get().kind.own_settings}
            return [] if of_kind.isdisjoint(event.after) else None
        case Regrouping():
            return [event.tournament, event.other]
        case TournamentDeleted():
            return [event.parent]
    return [form["tournament"]] if "tournament" in form else None
