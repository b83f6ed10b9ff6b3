"""What a name means on one ladder: a character leads to its player only where they play."""

from collections.abc import Iterable
from functools import cache

from django.utils.translation import gettext as _

from ladder.access import ladders_of
from ladder.models import Ladder
from players.lookup import UnknownName, find_name, match_names, qualified
from players.models import Name
from players.spelling import keys_like


class LadderNames:
    """Without a ladder, as on the pages that span them, every character counts."""

    def __init__(self, ladder: Ladder | None) -> None:
        self.ladder = ladder
        self.joining: set[int] = set()  # Players whose first game here is about to be stored.
        self._ladders_of = cache(lambda player: set(ladders_of(player)))
        self._expected: dict[str, list[Name]] = {}

    def expect(self, texts: Iterable[str]) -> None:
        """Looks these up together. Call `forget` as soon as any name changes."""
        self._expected = match_names(texts)

    def forget(self) -> None:
        self._expected = {}

    def plays_here(self, name: Name) -> bool:
        """Somebody who plays nowhere yet may begin anywhere, under any of their names."""
        if self.ladder is None or name.player_id in self.joining:
            return True
        ladders = self._ladders_of(name.player)
        return self.ladder in ladders or not ladders

    def leads_here(self, name: Name) -> bool:
        return name.kind != Name.Kind.CHARACTER or self.plays_here(name)

    def narrowed(self, text: str, names: list[Name]) -> list[Name]:
        """Of the names that `text` fits, those that it can mean here."""
        characters = [name for name in names if name.kind == Name.Kind.CHARACTER]
        if not characters or characters[0].key not in keys_like(text):  # It says whose it is.
            return names
        if any(map(self.plays_here, characters)):
            return list(filter(self.plays_here, names))
        return [name for name in names if name not in characters]

    def match(self, texts: Iterable[str]) -> dict[str, list[Name]]:
        wanted = list(texts)
        is_expected = all(text in self._expected for text in wanted)
        found = self._expected if is_expected else match_names(wanted)
        return {text: self.narrowed(text, found[text]) for text in wanted}

    def find(self, text: str) -> Name:
        try:
            return find_name(text, self.match)
        except UnknownName as unknown:
            for name in match_names([text])[text][:1]:
                unknown.message = _(
                    "“%(name)s” is a character of %(player)s, who does not play on this ladder. "
                    "If they are meant, write “%(qualified)s”."
                ) % {"name": name, "player": name.player, "qualified": qualified(name)}
            raise
