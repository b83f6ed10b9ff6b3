"""Working out the sides and places of a game with placings from its players' rows."""

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.results import DRAW, SIDE_1, outcome_in
from desk.imports.cells.values import NOTHING, quoted
from desk.imports.cells.words import FLAGS, SIDES, USUAL_SIDES, fold
from desk.imports.findings import PASSED, PassedOver
from desk.imports.meanings import UNPLAYED
from desk.imports.parsing.games import ImportedGame
from desk.imports.parsing.named_sides import side_named
from desk.imports.parsing.seat_results import Cells, SeatResults, first_mover
from ladder.kinds.drafts import MOST_SEATS
from ladder.kinds.placings import Placings, number_sides, places_of, ranked
from ladder.kinds.two_sides import FIRST, side_scores


class SeatPlaces(SeatResults):
    kind: Placings

    def settle(self, game: ImportedGame, seats: list[Cells]) -> None:
        if not seats:
            raise Refusal(_("A player’s name is missing."))
        if len(seats) == 1:
            raise Refusal(_("%s is the only player in this game.") % game.seats[0].label)
        labels = [_label(cells.get("side", "")) for cells in seats]
        sides = _sides_called(labels)
        for seat, label in zip(game.seats, labels, strict=True):
            seat.side = sides.get(label, 0)
        number_sides(game)
        told = [cells.get(self.field, "") for cells in seats]
        if not places_of(game) and not NOTHING.issuperset(told):
            self._put_first(game, self._winners(game, told, sides))
        first = first_mover(game, seats, self.results)
        game.first = first if first in FIRST.choices else 0  # It counts only between two sides.
        self.kind.check(game)  # Here, a refusal can still name its player's line.

    def _winners(self, game: ImportedGame, told: list[str], sides: dict[str, int]) -> set[int]:
        """Each row says whether its own player won, or names the player or team that did."""
        if not side_scores(game.seats) and self._nobody_won(game, told):
            return set()
        winners = set()
        is_personal = self.is_personal or len(set(map(fold, told))) > 1
        for index, (seat, cell) in enumerate(zip(game.seats, told, strict=True)):
            said = outcome_in(cell)
            if cell in NOTHING:
                continue
            if cell == UNPLAYED:
                raise PassedOver(PASSED, _("Not played"))
            if said or (FLAGS(cell) and is_personal):
                winners |= {seat.side} if said in (SIDE_1, DRAW) or FLAGS(cell) == "yes" else set()
            elif cell[0].isdigit():
                message = _("%s does not say who won. Is its column the place, or the score?")
                raise Refusal(message % quoted(cell), self.field, index)
            elif side := sides.get(_label(cell)) or side_named(cell, game.seats):
                winners.add(side)
            else:
                raise self.unknown(_("%s does not say who won.") % quoted(cell), cell, index)
        return winners

    def _put_first(self, game: ImportedGame, winners: set[int]) -> None:
        """The others follow by their scores, or else are level."""
        order = self.kind.places_by_scores(game)
        if side_scores(game.seats) and not order:
            return
        marks = {s.side: 0 if s.side in winners else order.get(s.side, 1) for s in game.seats}
        places = ranked(dict(marks))
        for seat in game.seats:
            seat.place = places[seat.side]


def _label(cell: str) -> str:
    return "" if cell in NOTHING else " ".join(cell.removesuffix(".0").casefold().split())


def _sides_called(labels: list[str]) -> dict[str, int]:
    """Numbers stay, as do home and away. Teams with names are numbered as they come."""
    found = list(dict.fromkeys(filter(None, labels)))
    if all(label.isdecimal() and 1 <= float(label) <= MOST_SEATS for label in found):
        return {label: int(float(label)) for label in found}
    usual = [USUAL_SIDES.get(SIDES(label), 0) for label in found]
    numbers = usual if sorted(usual) == [1, 2] else range(1, len(found) + 1)
    return dict(zip(found, numbers, strict=True))
