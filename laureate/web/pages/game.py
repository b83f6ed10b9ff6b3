from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from ladder.access import may_organise
from ladder.actions.corrections import GameCorrected, GameRestored, GamesReordered
from ladder.formulas.receipts import Receipt
from ladder.kinds.conquest import REGISTRATION_TURN
from ladder.models import Game, Ladder, Seat
from ladder.ratings.receipts import receipt_of
from ladder.ratings.rivalries import rivalry_between
from laureate.web.pages.reading import reading
from laureate.web.pages.rivalry import rematch_for

CORRECTIONS = (GameCorrected.action, GamesReordered.action, GameRestored.action)


@dataclass
class SeatLine:
    ladder: Ladder
    seat: Seat
    before: float | None = None
    after: float | None = None
    deviation: float | None = None

    @property
    def change(self) -> str:
        if self.before is None or self.after is None:
            return ""
        return self.ladder.show_change(self.before, self.after)

    @property
    def looks_off(self) -> bool:
        """Whether rounding makes the change look larger or smaller than it was."""
        return self.change not in (
            "",
            self.ladder.show_change(0, (self.after or 0) - (self.before or 0)),
        )

    @property
    def part(self) -> str:
        kind, seat = self.ladder.kind, self.seat
        label = kind.part and kind.parts.get(getattr(seat, kind.part.name))
        return _(label) if label else _("Side %d") % seat.side if kind.two_sided else _("At play")

    @property
    def took_over(self) -> bool:
        """Whether this player replaced the one in the handover, and not the other way round."""
        return (self.seat.handover_turn or 0) < REGISTRATION_TURN


def _seat_lines(game: Game, receipt: Receipt | None) -> list[SeatLine]:
    lines = [SeatLine(game.ladder, seat) for seat in game.by_side]
    if receipt:
        for index, line in enumerate(lines):
            line.before, line.after = receipt.before[index], receipt.after[index]
            line.deviation = receipt.deviations[index] if receipt.deviations else None
    return sorted(lines, key=lambda line: line.seat.side == 0)


@reading
def game(request: HttpRequest, pk: int) -> HttpResponse:
    game = get_object_or_404(Game.objects.with_seats().select_related("ladder"), pk=pk)
    receipt, kind = receipt_of(game), game.ladder.kind
    lines = _seat_lines(game, receipt)
    context = {
        "game": game,
        "ladder": game.ladder,
        "kind": kind,
        "receipt": receipt,
        "lines": lines,
        "brilliant": [seat for seat in game.lineup if seat.brilliancy is not None],
        "is_rounded": any(line.looks_off for line in lines),
        "first": next((line.seat for line in lines if line.seat.side == game.first), None)
        if game.first
        else None,
        "correction": game.changes.filter(action__in=CORRECTIONS).last(),
        "may_organise": may_organise(request.user, game.ladder),
    }
    if len(lines) == 2:
        one, other = (line.seat.player for line in lines)
        context["rivalry"] = rivalry_between(one, other, game.ladder)
        context["rematch"] = kind.two_player and rematch_for(request, one, other)
    return render(request, "pages/game.html", context)
