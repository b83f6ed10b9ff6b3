"""Readable shades of any accent colour, for the light theme and for the dark one."""

from bisect import bisect_left
from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache
from typing import NamedTuple

USUAL_ACCENT = "#1d5c45"
# Luminances. The tints match those of static/css/site.css, so all text that is readable there
# stays so. The accents have a contrast above 4.5 with their tint, and more with all else.
LIGHT_TINT, LIGHTEST_ON_LIGHT = 0.86, 0.13
DARK_TINT, DARKEST_ON_DARK = 0.025, 0.4
STEPS = 1000


class Palette(NamedTuple):
    accent: str
    tint: str


@lru_cache(maxsize=4)
def palettes_for(accent: str) -> tuple[Palette, Palette]:
    """The light theme's, and the dark one's. A colour that is readable as it is stays as it is."""
    own = luminance(accent)
    light = accent if own <= LIGHTEST_ON_LIGHT else _shade(accent, LIGHTEST_ON_LIGHT)
    dark = accent if own >= DARKEST_ON_DARK else _shade(accent, DARKEST_ON_DARK)
    return (
        Palette(light, _shade(accent, LIGHT_TINT, vividness=0.5)),
        Palette(dark, _shade(accent, DARK_TINT, vividness=0.3)),
    )


def luminance(colour: str) -> float:
    """Relative luminance, as WCAG defines it."""
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in _levels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _levels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]


def _shade(colour: str, wanted: float, vividness: float = 1) -> str:
    """The colour's hue, at that luminance."""
    hue, _lightness, saturation = rgb_to_hls(*_levels(colour))

    def at(step: int) -> str:
        levels = hls_to_rgb(hue, step / STEPS, saturation * vividness)
        return "#" + bytes(round(255 * level) for level in levels).hex()

    return at(bisect_left(range(STEPS), wanted, key=lambda step: luminance(at(step))))
