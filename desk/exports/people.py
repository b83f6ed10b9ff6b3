"""How an export spells each name, by its id."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from core.bulk import id_list
from desk.imports.cells.values import NOTHING, is_placeholder
from desk.imports.cells.words import INCIDENTS
from ladder.actions.ladder_names import LadderNames
from ladder.models import Ladder
from players.lookup import qualified, unambiguous
from players.models import Name
from players.spelling import keys_like


class Texts(dict[int | None, str]):
    """For the names that have one."""

    def of(self, name_ids: Sequence[int | None]) -> Sequence[str | None]:
        return list(map(self.get, name_ids)) if self else [None] * len(name_ids)


class People:
    def __init__(self, ladder: Ladder) -> None:
        self.match = LadderNames(ladder).match
        self.players = Texts()  # Spelled so that they fit no namesake.
        self.characters, self.ais = Texts(), Texts()

    def learn(self, name_ids: set[int | None]) -> None:
        if not (unknown := [pk for pk in name_ids.difference(self.players) if pk]):
            return
        others = Name.objects.filter(key=OuterRef("player__key")).exclude(player=OuterRef("player"))
        names = Name.objects.filter(pk__in=id_list(unknown)).annotate(is_shared=Exists(others))
        of_player = ("player__name", "player__qualifier", "player__is_ai")
        doubtful = []
        for pk, kind, text, is_shared, name, qualifier, is_ai in names.values_list(
            "pk", "kind", "text", "is_shared", *of_player
        ):
            self.players[pk] = name
            if is_shared or qualifier or len(keys_like(name)) > 1 or _reads_as_nobody(name):
                doubtful.append(pk)
            if kind == Name.Kind.CHARACTER:
                self.characters[pk] = text
            if is_ai:
                self.ais[pk] = "yes"
        if doubtful:
            self._qualify_where_needed(doubtful)

    def _qualify_where_needed(self, name_ids: list[int]) -> None:
        """Looking a name up as an import would is too slow to do for everybody."""
        names = list(Name.objects.filter(pk__in=id_list(name_ids)).select_related("player"))
        mains = [Name(player=n.player, kind=Name.Kind.MAIN, text=n.player.name) for n in names]
        for name, main, text in zip(names, mains, unambiguous(mains, self.match), strict=True):
            is_unclear = name.player.qualifier or _reads_as_nobody(text)
            self.players[name.pk] = qualified(main) if is_unclear else text


def _reads_as_nobody(text: str) -> bool:
    """A name such as Bye would be read as the lack of an opponent."""
    return (INCIDENTS(text) in ("bye", "forfeit") or is_placeholder(text)) and text not in NOTHING
