"""Logged changes in plain words. The log holds ids, so every name here is looked up afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from desk.corrections.logged_games import Difference, differences, plain, recalled
from desk.corrections.undoing import EDITS
from ladder.models import ApiKey, Change, Event, Ladder
from players.models import Account, PastName, Player
from tournaments.models import Tournament

MOST_DIFFERENCES = 200
EDITED_MODELS: dict[str, type[Model]] = {"ladder.renamed": Ladder, "tournament.edited": Tournament}

TITLES = {
    "game.recorded": gettext_lazy("Entered game %(game)s"),
    "game.corrected": gettext_lazy("Corrected game %(game)s"),
    "game.finished": gettext_lazy("Finished game %(game)s"),
    "game.updated": gettext_lazy("Updated game %(game)s, which was in progress"),
    "game.voided": gettext_lazy("Voided game %(game)s"),
    "game.restored": gettext_lazy("Restored game %(game)s"),
    "game.reordered": gettext_lazy("Swapped the order of games %(game)s and %(other_game)s"),
    "import.published": gettext_lazy("Imported a file with %(games)s"),
    "import.undone": gettext_lazy("Took back an import of %(games)s"),
    "event.k": gettext_lazy("Changed the K of %(event)s"),
    "ladder.created": gettext_lazy("Created the ladder"),
    "ladder.settings": gettext_lazy("Changed the ladder’s settings"),
    "ladder.starts": gettext_lazy("Changed starting ratings"),
    "ladder.renamed": gettext_lazy("Renamed the ladder"),
    "ladder.archived": gettext_lazy("Archived the ladder"),
    "ladder.reopened": gettext_lazy("Reopened the ladder"),
    "organiser.appointed": gettext_lazy("Made %(account)s an organiser"),
    "organiser.dismissed": gettext_lazy("Removed %(account)s as an organiser"),
    "key.created": gettext_lazy("Made the API key “%(key)s”"),
    "key.revoked": gettext_lazy("Revoked the API key “%(key)s”"),
    "player.created": gettext_lazy("Added the player %(player)s"),
    "player.renamed": gettext_lazy("Renamed %(old_name)s to %(new_name)s"),
    "player.ai": gettext_lazy("Changed whether %(player)s is an AI"),
    "player.voided": gettext_lazy("Voided %(games)s of %(player)s"),
    "player.restored": gettext_lazy("Restored %(games)s of %(player)s"),
    "player.merged": gettext_lazy("Merged %(player)s into %(other)s"),
    "player.unmerged": gettext_lazy("Separated %(player)s from %(other)s again"),
    "player.split": gettext_lazy("Moved %(games)s from %(player)s to %(other)s"),
    "player.erased": gettext_lazy("Erased the player who is now %(player)s"),
    "name.added": gettext_lazy("Gave %(player)s the name “%(name)s”"),
    "name.removed": gettext_lazy("Removed the name “%(name)s” from %(player)s"),
    "name.moved": gettext_lazy("Moved “%(name)s” from %(player)s to %(other)s, with %(games)s"),
    "tournament.created": gettext_lazy("Created the tournament %(event)s"),
    "tournament.edited": gettext_lazy("Edited %(event)s"),
    "tournament.deleted": gettext_lazy("Deleted the tournament %(event)s"),
    "tournament.entered": gettext_lazy("Entered %(players)s in %(event)s"),
    "tournament.withdrawn": gettext_lazy("Withdrew %(players)s from %(event)s"),
    "tournament.paired": gettext_lazy("Paired %(rounds)s of %(event)s"),
    "tournament.pairings_changed": gettext_lazy("Paired %(rounds)s of %(event)s by hand"),
    "tournament.unpaired": gettext_lazy("Took back the pairings of %(event)s from %(rounds)s on"),
    "tournament.byes": gettext_lazy("Gave a bye to %(players)s in %(rounds)s of %(event)s"),
}


@dataclass
class Entry:
    """A change with the words for it."""

    change: Change
    title: str
    players: list[Player]
    event: Event | None

    @property
    def author(self) -> str:
        """Nothing for the command line, the site itself, and accounts that have gone."""
        if key := self.change.api_key:
            return _("API key “%s”") % key
        return self.change.account.get_username() if self.change.account else ""


def entries_for(changes: Sequence[Change]) -> list[Entry]:
    """It takes the same few queries for any number of changes."""
    players = Player.objects.in_bulk({pk for change in changes for pk in _player_ids(change)})
    past = PastName.objects.in_bulk({pk for change in changes for pk in _past_ids(change)})
    events = Event.objects.in_bulk(_logged_ids(changes, "event"))
    accounts = Account.objects.in_bulk(_logged_ids(changes, "account"))
    keys = ApiKey.objects.in_bulk(_logged_ids(changes, "key"))

    def entry(change: Change) -> Entry:
        details = change.details
        involved = [players[pk] for pk in _player_ids(change) if pk in players]
        names = [past.get(pk) or _("an erased name") for pk in _past_ids(change)] or [""]
        event = events.get(details.get("event"))
        games, count = _game_count(details), len(details.get("players") or ())
        words = {
            "game": change.game_id or "?",
            "other_game": details.get("other"),
            "games": ngettext("%d game", "%d games", games) % games,
            "event": event or details.get("name") or _("a tournament since deleted"),
            "rounds": _rounds(details),
            "account": accounts.get(details.get("account")) or _("an account since closed"),
            "key": keys.get(details.get("key"), ""),
            "player": involved[0] if involved else _("a player"),
            "other": involved[-1] if involved else _("a player"),
            "players": ", ".join(map(str, involved))
            or ngettext("%d player", "%d players", count) % count,
            "name": names[0],
            "old_name": names[0],
            "new_name": names[-1],
        }
        title = TITLES[change.action] % words if change.action in TITLES else _label(change.action)
        return Entry(change, title, involved, event)

    return [entry(change) for change in changes]


def _logged_ids(changes: Sequence[Change], key: str) -> set[int]:
    return {change.details[key] for change in changes if change.details.get(key)}


def _player_ids(change: Change) -> list[int]:
    """Those whom the title names. A long list is only counted."""
    details = change.details
    if "player" in details:
        return [pk for pk in (details["player"], details.get("other")) if pk]
    listed = details.get("players")
    return listed if isinstance(listed, list) and len(listed) <= 3 else []


def _past_ids(change: Change) -> list[int]:
    if change.action == "player.renamed":
        return [change.details["before"], change.details["after"]]
    return [step["past"] for step in change.details.get("steps", ()) if "past" in step][:1]


def _game_count(details: dict[str, Any]) -> int:
    games = details.get("games", ())
    moved = sum(len(step["games"]) for step in details.get("steps", ()))
    return moved + (games if isinstance(games, int) else len(games))


def _rounds(details: dict[str, Any]) -> str:
    span = {"first": details.get("round"), "last": details.get("last_round", details.get("round"))}
    is_one = span["first"] == span["last"]
    return (_("round %(first)s") if is_one else _("rounds %(first)s to %(last)s")) % span


def _label(key: str) -> str:
    return capfirst(key.replace(".", " ").replace("_", " "))


def differences_of(change: Change) -> Iterator[Difference]:
    """Before and after, for the changes that log both."""
    before, after = change.details.get("before"), change.details.get("after")
    ladder = change.ladders.first()
    if change.action in EDITS and ladder:
        yield from differences(ladder, recalled(before), recalled(after))
    elif change.action == "ladder.starts" and ladder:
        players = Player.objects.in_bulk(map(int, list(after)[:MOST_DIFFERENCES]))
        for pk, player in players.items():
            starts = (_start_in_words(ladder, state[str(pk)]) for state in (before, after))
            yield Difference(str(player), *starts)
    elif change.action == "event.k":
        yield Difference(_("K"), plain(before), plain(after))
    elif change.action == "player.ai":
        yield Difference(_("AI player"), plain(not after), plain(after))
    elif isinstance(before, dict) and isinstance(after, dict):
        for key, value in after.items():
            values = before.get(key), value
            if values[0] == values[1]:
                continue
            if ladder and change.action == "ladder.settings":
                yield Difference(ladder.system.setting_label(key), *map(plain, values))
            else:
                yield _field_difference(EDITED_MODELS.get(change.action), key, values)


def _field_difference(model: type[Model] | None, key: str, values: tuple[Any, Any]) -> Difference:
    if model is None:
        return Difference(_label(key), *map(plain, values))
    field: Any = model._meta.get_field(key)
    choices = dict(field.flatchoices)
    return Difference(capfirst(field.verbose_name), *(plain(choices.get(v, v)) for v in values))


def _start_in_words(ladder: Ladder, start: list[Any] | None) -> str:
    if start is None:
        return _("none")
    rating, deviation, games = start
    words = ladder.show(rating) + (f" ±{deviation:g}" if deviation else "")
    earlier = ngettext("%d earlier game", "%d earlier games", games) % games
    return f"{words}, {earlier}" if games else words
