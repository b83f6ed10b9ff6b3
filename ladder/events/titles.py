"""Logged changes in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Model
from django.utils.translation import gettext as _

from ladder.events.base import Event, Ref
from ladder.models import BaseTournament, Change
from players.models import Player


@dataclass
class LogEntry:
    event: Event
    title: str
    rows: list[Model]  # Those that the title names.

    @property
    def change(self) -> Change:
        return self.event.change

    @property
    def players(self) -> list[Player]:
        return [row for row in self.rows if isinstance(row, Player)]

    @property
    def tournament(self) -> BaseTournament | None:
        return next((row for row in self.rows if isinstance(row, BaseTournament)), None)

    @property
    def author(self) -> str:
        """Nothing for the command line, the site itself, and accounts that have gone."""
        if key := self.change.api_key:
            return _("API key “%s”") % key
        return self.change.account.get_username() if self.change.account else ""


def entries_for(changes: Sequence[Change]) -> list[LogEntry]:
    """It takes the same few queries for any number of changes."""
    events = [Event.of(change) for change in changes]
    words = [event.words() for event in events]
    wanted = defaultdict(set)
    for ref in (ref for own in words for word in own.values() for ref in _refs(word)):
        wanted[ref.model].add(ref.pk)
    found = {model: model._default_manager.in_bulk(ids) for model, ids in wanted.items()}

    def entry(event: Event, words: dict[str, object]) -> LogEntry:
        rows = {ref: found[ref.model].get(ref.pk) for word in words.values() for ref in _refs(word)}
        named = {
            key: ", ".join(str(rows[ref] or ref.gone) for ref in _refs(word)) or word
            for key, word in words.items()
        }
        return LogEntry(event, event.wording() % named, list(filter(None, rows.values())))

    return list(map(entry, events, words))


def _refs(word: object) -> list[Ref]:
    return word if isinstance(word, list) else [word] if isinstance(word, Ref) else []
