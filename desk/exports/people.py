from typing import NamedTuple

from desk.imports.cells.words import INCIDENTS
from players.lookup import KEYS_PER_QUERY, qualified, unambiguous
from players.models import Name


class Person(NamedTuple):
    player: str | None = None  # Spelled so that it fits no namesake.
    character: str | None = None
    ai: str | None = None


class People(dict[int | None, Person]):
    """How a sheet spells each name, by its id. None stands for nobody."""

    def __init__(self) -> None:
        super().__init__({None: Person()})

    def learn(self, name_ids: set[int | None]) -> None:
        unknown = [pk for pk in name_ids if pk and pk not in self]
        for start in range(0, len(unknown), KEYS_PER_QUERY):
            some = unknown[start : start + KEYS_PER_QUERY]
            names = list(Name.objects.filter(pk__in=some).select_related("player"))
            main_names = [
                Name(player=name.player, kind=Name.Kind.MAIN, text=name.player.name)
                for name in names
            ]
            for name, main, text in zip(names, main_names, unambiguous(main_names), strict=True):
                # A name such as Bye would be read as the lack of an opponent.
                is_unclear = name.player.qualifier or INCIDENTS(text) in ("bye", "forfeit")
                self[name.pk] = Person(
                    qualified(main) if is_unclear else text,
                    name.text if name.kind == Name.Kind.CHARACTER else None,
                    "yes" if name.player.is_ai else None,
                )
