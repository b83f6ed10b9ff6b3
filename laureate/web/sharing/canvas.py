"""Shapes with smooth edges, and text that fits its place."""

import io
import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from laureate.web.sharing.typefaces import drawable, runs_of

SCALE = 2  # Pillow draws shapes with hard edges, so the picture is drawn larger and then shrunk.
# From https://bottosson.github.io/posts/oklab/
OKLAB_TO_CONES = np.array([[1, 0.39634, 0.2158], [1, -0.10556, -0.06385], [1, -0.08948, -1.29149]])
CONES_TO_RGB = np.array(
    [[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.0042, -0.70342, 1.70761]]
)


def oklch(lightness: float, chroma: float, hue: float) -> str:
    """The colour that CSS gives by this name."""
    angle = math.radians(hue)
    cones = OKLAB_TO_CONES @ [lightness, chroma * math.cos(angle), chroma * math.sin(angle)]
    linear = (CONES_TO_RGB @ cones**3).clip(0, 1)
    levels = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return "#" + bytes(round(255 * level) for level in levels).hex()


@lru_cache(maxsize=128)
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face, size * SCALE)


def width_of(text: str, face: str, size: int) -> float:
    return sum(_font(run.face, size).getlength(run.text) for run in runs_of(text, face)) / SCALE


def fitted(
    text: str, face: str, sizes: range, width: float, most_lines: int = 1
) -> tuple[list[str], int]:
    """The text's lines at the first of `sizes` that fits. Failing all, it is cut short."""
    text = drawable(text)
    for size in sizes:
        lines = _wrapped(text, face, size, width, split_words=size == sizes[-1])
        if len(lines) <= most_lines and all(width_of(line, face, size) <= width for line in lines):
            return lines, size
    last = " ".join(lines[most_lines - 1 :])
    while width_of(f"{last}…", face, size) > width:
        last = last[:-1].rstrip()
    return [*lines[: most_lines - 1], f"{last}…"], size


def _wrapped(text: str, face: str, size: int, width: float, *, split_words: bool) -> list[str]:
    lines = [""]
    for word in text.split():
        joined = f"{lines[-1]} {word}".strip()
        if not lines[-1] or width_of(joined, face, size) <= width:
            lines[-1] = joined
        else:
            lines.append(word)
        while split_words and width_of(line := lines[-1], face, size) > width:
            cut = next(n for n in range(len(line)) if width_of(line[: n + 1], face, size) > width)
            lines[-1:] = [line[:cut], line[cut:]]
    return lines


class Canvas:
    def __init__(self, width: int, height: int, colour: str) -> None:
        self._image = Image.new("RGB", (width * SCALE, height * SCALE), colour)
        self._draw = ImageDraw.Draw(self._image)

    def box(self, x: float, y: float, width: float, height: float, radius: int, fill: str) -> None:
        corners = [round(edge * SCALE) for edge in (x, y, x + width, y + height)]
        self._draw.rounded_rectangle(corners, radius * SCALE, fill)

    def line(self, points: Iterable[tuple[float, float]], width: int, fill: str) -> None:
        scaled = [(x * SCALE, y * SCALE) for x, y in points]
        self._draw.line(scaled, fill, width * SCALE, joint="curve")

    def text(
        self, x: float, y: float, text: str, face: str, size: int, fill: str, align: str = "m"
    ) -> None:
        """`y` is the baseline, and `align` puts the "l"eft, "m"iddle or "r"ight at `x`."""
        x -= width_of(text, face, size) * {"l": 0, "m": 0.5, "r": 1}[align]
        for run in runs_of(text, face):
            self._draw.text((x * SCALE, y * SCALE), run.text, fill, _font(run.face, size), "ls")
            x += width_of(run.text, run.face, size)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.reduce(SCALE).save(file, "PNG")
        return file.getvalue()
