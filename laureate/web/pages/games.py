"""One game with its working, and all of a ladder's games."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from core.arrays import to_micros
from ladder.access import may_organise
from ladder.actions.corrections import GameCorrected, GameRestored, GamesReordered
from ladder.formulas.receipts import Receipt
from ladder.kinds.conquest import REGISTRATION_TURN
from ladder.kinds.placings import has_teams
from ladder.kinds.two_sides import shown_scores
from ladder.models import Game, Ladder, Seat
from ladder.ratings.changes import game_lines
from ladder.ratings.receipts import receipt_of
from ladder.ratings.rivalries import rivalry_between
from ladder.ratings.seasons import SeasonChange, season_changes, season_of
from ladder.ratings.timeline import Place, latest_before, place_of
from laureate.web.pages.leaderboard import LAST_DAY, ViewForm, end_of
from laureate.web.pages.players import rematch_for
from laureate.web.pages.reading import reading

CORRECTIONS = (GameCorrected.action, GamesReordered.action, GameRestored.action)
GAMES_PER_PAGE = 40


@dataclass
class SeatLine:
    ladder: Ladder
    seat: Seat
    before: float | None = None
    after: float | None = None
    deviation: float | None = None
    factors: Sequence[str] = ()  # Its own values of the receipt's `seat_factors`.
    in_season: SeasonChange | None = None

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
    def score(self) -> str:
        return "" if self.seat.score is None else shown_scores([self.seat.score])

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
            line.factors = [factor.shown[index] for factor in receipt.seat_factors]
    return sorted(lines, key=lambda line: (line.seat.side == 0, line.seat.place or 0))


def _side_lines(game: Game, receipt: Receipt) -> list[tuple[str, list[str]]]:
    """The receipt's columns as rows, in finishing order."""
    places = list({seat.side: seat.place or 0 for seat in game.by_side}.values())
    return [
        (receipt.columns[at], [factor.shown[at] for factor in receipt.factors])
        for at in sorted(range(len(places)), key=places.__getitem__)
    ]


@reading
def game(request: HttpRequest, pk: int) -> HttpResponse:
    game = get_object_or_404(Game.objects.with_seats().select_related("ladder"), pk=pk)
    receipt, kind = receipt_of(game), game.ladder.kind
    lines = _seat_lines(game, receipt)
    season = season_of(game)
    in_season = season_changes(game, season) if season else {}
    for line in lines:
        line.in_season = in_season.get(line.seat.player_id)
    context: dict[str, object] = {
        "season": season,
        "moved_season": bool(in_season),
        "game": game,
        "ladder": game.ladder,
        "kind": kind,
        "receipt": receipt,
        "lines": lines,
        "brilliant": [seat for seat in game.lineup if seat.brilliancy is not None],
        "is_rounded": any(line.looks_off for line in lines),
        "correction": game.changes.filter(action__in=CORRECTIONS).last(),
        "may_organise": may_organise(request.user, game.ladder),
    }
    if kind.has_places:
        context["has_teams"] = has_teams(game.as_draft())
        if receipt and len(receipt.columns) > 2:
            context["sides"] = _side_lines(game, receipt)
    if len(lines) == 2:
        one, other = (line.seat.player for line in lines)
        context["rivalry"] = rivalry_between(one, other, game.ladder)
        context["rematch"] = kind.two_player and rematch_for(request, one, other)
    return render(request, "pages/game.html", context)


@reading
def ladder_games(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    in_progress = "in_progress" in request.GET
    games = (
        ladder.games.in_progress()
        if in_progress
        else ladder.games.exclude(outcome="", is_void=False)
    )
    form = ViewForm(request.GET)
    day = form.cleaned_data["as_of"] if form.is_valid() else None
    place = Place(to_micros(end_of(day or LAST_DAY)) + 1, 0)
    after = request.GET.get("after", "")[:10]
    if after.isdecimal() and (last := ladder.games.filter(pk=after).first()):
        place = min(place, place_of(last))
    found = Game.objects.listed(latest_before([games], place, GAMES_PER_PAGE + 1), [ladder])
    shown = found[:GAMES_PER_PAGE]
    context = {
        "ladder": ladder,
        "form": form,
        "lines": [] if in_progress else game_lines(shown),
        "in_progress": [(game, receipt_of(game)) for game in shown if in_progress],
        "last": shown[-1] if len(found) > GAMES_PER_PAGE else None,
    }
    return render(request, "pages/games.html", context)
