"""A rivalry card as a picture, for link previews. It says what the card on the page says."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from django.utils.translation import gettext as _, ngettext

from core.dates import written
from core.words import percent
from ladder.kinds.columns import Result
from ladder.ratings.rivalries import Rivalry
from laureate.web.sharing.canvas import Canvas, fitted, oklch, width_of
from laureate.web.sharing.typefaces import SANS, SERIF, drawable, is_from_the_right
from laureate.web.templatetags.fragments import rivalry_card
from players.models import Player

WIDTH, HEIGHT, MARGIN = 1200, 630, 60
MIDDLE, INNER_WIDTH = WIDTH / 2, WIDTH - 2 * MARGIN
CORNER_WIDTH, SCORE_WIDTH = 370, 440
AVATAR, CHIP, CHIP_GAP = 140, 40, 5
PAPER, INK, SOFT, DARK = "#163d2f", "#f7f5ef", "#b7cfc2", "#111614"
COLOURS = {Result.WIN: "#7ccfa6", Result.DRAW: SOFT, Result.LOSS: "#e2bd62"}


class Corner(NamedTuple):
    name: str
    initials: str
    hue: int
    standing: str

    @classmethod
    def of(cls, player: Player, standing: str) -> Self:
        standing = standing or (_("AI") if player.is_ai else "")
        return cls(str(player), _initials(player), player.hue, standing)


@dataclass(frozen=True)
class Card:
    """All that is drawn, so equal cards are equal pictures."""

    heading: str
    corners: tuple[Corner, ...]
    record: tuple[int, int, int]  # Wins, draws and losses.
    draws: str
    recent: tuple[tuple[Result, str], ...]
    outlook: str
    source: str

    @classmethod
    def of(cls, rivalry: Rivalry, club: str) -> Self:
        shown, draws = rivalry_card(rivalry), rivalry.draws
        scope = shown["basis"] if len(rivalry.ladders) > 1 else rivalry.ladder
        outlook = []
        if shown["leader"] and drawable(str(shown["leader"])):
            outlook.append(_("%(streak)s in a row for %(leader)s") % shown)
        if shown["chances"]:
            one, other = map(percent, shown["chances"])
            outlook.insert(0, _("next game %(one)s – %(other)s") % {"one": one, "other": other})
        return cls(
            heading=_heading(rivalry).upper(),
            corners=tuple(Corner.of(*corner) for corner in rivalry.corners),
            record=(rivalry.wins, draws, rivalry.losses),
            draws=ngettext("%(draws)s draw", "%(draws)s draws", draws) % {"draws": draws},
            recent=tuple(
                (Result(result), _initials(winner)[:1] if winner else "=")
                for result, winner in shown["recent"]
            ),
            outlook=" · ".join(outlook),
            source=" · ".join(str(part) for part in (club, scope) if part),
        )


def _heading(rivalry: Rivalry) -> str:
    if not rivalry.since:
        return _("Yet to meet")
    return ngettext(
        "First meeting · %(since)s", "Rivalry · %(games)s games since %(since)s", rivalry.games
    ) % {"games": rivalry.games, "since": written(rivalry.since, "since_month")}


@lru_cache(maxsize=32)
def draw(card: Card) -> bytes:
    canvas = Canvas(WIDTH, HEIGHT, PAPER)
    draw_words(canvas, MIDDLE, 82, card.heading, INNER_WIDTH)
    offset = (INNER_WIDTH - CORNER_WIDTH) / 2
    for x, corner in zip((MIDDLE - offset, MIDDLE + offset), card.corners, strict=True):
        draw_corner(canvas, x, corner)
    _score(canvas, card)
    _shares(canvas, card)

    for number, (result, letter) in enumerate(card.recent):
        x = MARGIN + number * (CHIP + CHIP_GAP)
        canvas.box(x, 484, CHIP, CHIP, 8, COLOURS[result])
        canvas.text(x + CHIP / 2, 512, letter, SANS, 22, DARK)
    room = INNER_WIDTH - (len(card.recent) + 1) * (CHIP + CHIP_GAP)
    draw_words(canvas, WIDTH - MARGIN, 513, card.outlook, room, align="r")
    draw_words(canvas, MIDDLE, 588, card.source, INNER_WIDTH, face=SERIF)
    return canvas.png()


def draw_words(
    canvas: Canvas, x: float, y: float, text: str, width: float, face: str = SANS, align: str = "m"
) -> None:
    [line], size = fitted(text, face, range(26, 19, -2), width)
    canvas.text(x, y, line, face, size, SOFT, align)


def _initials(player: Player) -> str:
    letters = "".join(word[0].upper()[0] for word in drawable(player.name).split()[:2])
    return letters[:1] if is_from_the_right(letters) else letters  # Two would join into a word.


def draw_corner(canvas: Canvas, x: float, corner: Corner) -> None:
    canvas.box(x - AVATAR / 2, 126, AVATAR, AVATAR, AVATAR // 2, oklch(0.48, 0.09, corner.hue))
    canvas.text(x, 215, corner.initials, SANS, 52, "#fff")
    lines, size = fitted(corner.name, SERIF, range(44, 25, -3), CORNER_WIDTH, most_lines=2)
    y = 280
    for line in lines:
        y += size
        canvas.text(x, y, line, SERIF, size, INK)
    draw_words(canvas, x, y + 44, corner.standing, CORNER_WIDTH)


def _score(canvas: Canvas, card: Card) -> None:
    wins, draws, losses = card.record
    longest = max(wins, losses)
    _, size = fitted(f"{longest} – {longest}", SERIF, range(136, 30, -8), SCORE_WIDTH)
    gap, y = width_of(" –", SERIF, size) * 0.7, 196 + size / 3
    canvas.text(MIDDLE - gap, y, str(wins), SERIF, size, COLOURS[Result.WIN], "r")
    canvas.text(MIDDLE, y, "–", SERIF, size, INK)
    canvas.text(MIDDLE + gap, y, str(losses), SERIF, size, COLOURS[Result.LOSS], "l")
    if draws:
        draw_words(canvas, MIDDLE, 305, card.draws, INNER_WIDTH - 2 * CORNER_WIDTH)


def _shares(canvas: Canvas, card: Card) -> None:
    """A bar, split as the meetings were."""
    parts = [part for part in zip(card.record, COLOURS.values(), strict=True) if part[0]]
    gap, x = 4, float(MARGIN)
    for count, colour in parts:
        width = (INNER_WIDTH - gap * (len(parts) - 1)) * count / sum(card.record)
        canvas.box(x, 444, width, 14, 7, colour)
        x += width + gap
