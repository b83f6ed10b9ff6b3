from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from core.dates import written
from core.refusals import Refusal
from core.words import figure
from ladder.access import may_change_player, organised_by
from ladder.models import Actor, Change
from players.models import Account, Player


class Audience(Enum):
    PLAYERS = auto()  # Those whom it is about, in the download of their data, and in no list.
    ORGANISERS = auto()  # The change log shows it too.
    PUBLIC = auto()  # And so does the change feed.


class Ref(NamedTuple):
    """A row that a title names. The log holds ids, so it is looked up afresh."""

    model: type[Model]
    pk: int | None
    gone: str = ""  # What to say if it has been deleted.


class Difference(NamedTuple):
    label: str
    before: str
    after: str


EVENTS: dict[str, type["Event"]] = {}


class Logged:
    change: Change  # An event's entry, if it was read from the log. It is no part of the payload.


@dataclass_transform(kw_only_default=True)
class Event(Logged):
    """One kind of change. Its fields are its payload: ids and other JSON, never players' names.

    Give a new field a default, which is what older entries then have.
    """

    action: ClassVar[str]  # Stored, and shown in the feed, so it never changes.
    title: ClassVar[StrOrPromise]  # With places for the `words`. `ngettext_lazy` if one is a count.
    undo_title: ClassVar[str] = ""  # For an entry that undoes another, if `title` would mislead.
    audience: ClassVar[Audience] = Audience.PUBLIC

    def __init_subclass__(cls) -> None:
        dataclass(cls, kw_only=True)
        if "action" in vars(cls):
            EVENTS[cls.action] = cls

    @staticmethod
    def of(change: Change) -> "Event":
        kind: Any = EVENTS[change.action]
        stored = {"game": change.game_id} | change.details
        event: Event = kind(**{f.name: stored[f.name] for f in fields(kind) if f.name in stored})
        event.change = change
        return event

    def about(self) -> Iterable[int]:
        """The players under whom the log files it, apart from those of its game."""
        return ()

    def wording(self) -> StrOrPromise:
        """Its title in the reader's language, still without the `words`."""
        title = (self.change.undoes_id and self.undo_title) or self.title
        return _(title) if isinstance(title, str) else title

    def words(self) -> dict[str, object]:
        """A `Ref`, or a list of them, stands for what its row is called now."""
        return {}

    def differences(self) -> Iterable[Difference]:
        return ()

    def public_form(self) -> dict[str, Any]:
        """What the feed adds: fields of its entries, such as "games" or "tournament", as ids."""
        return {}

    @property
    def can_be_undone(self) -> bool:
        return type(self).undo is not Event.undo

    def may_undo(self, account: Account) -> bool:
        return not self.change.ladders.exclude(pk__in=organised_by(account)).exists()

    def undo(self, by: Actor, reason: str) -> Change:
        """Refuses unless what the change touched is still as it left it."""
        raise Refusal(_("A change of this kind cannot be undone."))


def actions_for(*audiences: Audience) -> list[str]:
    return [action for action, event in EVENTS.items() if event.audience in audiences]


def has_become(label: str, then: object, now: object) -> str:
    message = _("%(label)s was “%(then)s”, and is now “%(now)s”.")
    return message % {"label": label, "then": plain(then), "now": plain(now)}


def column_differences(
    model: type[Model], before: dict[str, Any], after: dict[str, Any]
) -> Iterator[Difference]:
    for name, value in after.items():
        column: Any = model._meta.get_field(name)
        if before[name] != value:
            labels = (dict(column.flatchoices).get(each, each) for each in (before[name], value))
            yield Difference(capfirst(column.verbose_name), *map(plain, labels))


def plain(value: Any) -> str:
    """Any logged value, as people write it."""
    match value:
        case None | "" | []:
            return "—"
        case bool():
            return _("yes") if value else _("no")
        case float():
            return figure(value, ".12g")
        case datetime():
            return written(value, "exact_moment" if value.second else "moment")
        case list():
            joint = ", " if isinstance(value[0], list) else " "
            return joint.join(map(plain, value))
    return str(value)


class PlayerEvent(Event):
    player: int
    other: int | None = None

    def about(self) -> list[int]:
        return [pk for pk in (self.player, self.other) if pk]

    def words(self) -> dict[str, object]:
        refs = (Ref(Player, pk, _("a player")) for pk in self.about())
        return dict(zip(("player", "other"), refs, strict=False))

    def may_undo(self, account: Account) -> bool:
        players = self.change.players.all()
        return super().may_undo(account) and all(may_change_player(account, p) for p in players)
