"""Which font draws which part of a text. A name is drawn as it is written, or not at all."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont
from PIL import ImageFont, features

from players.spelling import INVISIBLE

FONTS = Path(__file__).parent / "fonts"
SERIF, SANS = str(FONTS / "SourceSerif4-SemiBold.ttf"), str(FONTS / "Inter-Medium.ttf")
PLAIN_SCRIPTS = ("Armenian", "Georgian")
# Their letters join, stack or run from the right, which Pillow can do only with FriBiDi.
SHAPED_SCRIPTS = ("Arabic", "Hebrew", "Devanagari", "Thai")
INSTALLED = "NotoSansCJK-Regular.ttc"  # Too large to bundle. Pillow looks among the system's.
MIRRORED = str.maketrans("()[]", ")(][")
JOINERS = "\u200c\u200d"


class Run(NamedTuple):
    face: str
    text: str


@cache
def _fallbacks() -> list[str]:
    scripts = PLAIN_SCRIPTS + (SHAPED_SCRIPTS if features.check("raqm") else ())
    faces = [SANS, *(str(FONTS / f"NotoSans{script}-Medium.woff") for script in scripts)]
    faces.append(str(FONTS / "NotoEmoji-Medium.woff"))
    with suppress(OSError):
        faces.append(str(ImageFont.truetype(INSTALLED).path))
    return faces


@cache
def _coverage(face: str) -> frozenset[int]:
    with TTFont(face, fontNumber=0, lazy=True) as font:
        return frozenset(font.getBestCmap())


def _face_for(letter: str, *preferred: str) -> str:
    faces = (*preferred, *_fallbacks())
    return next((face for face in faces if ord(letter) in _coverage(face)), "")


def drawable(text: str) -> str:
    """Without the signs that no font has, and without the whole of any word that lacks a letter."""
    visible = INVISIBLE.sub(lambda found: found[0] if found[0] in JOINERS else "", text)
    words = (
        "".join(sign for sign in word if sign in JOINERS or _face_for(sign, SERIF))
        for word in visible.split()
        if all(_face_for(letter, SERIF) for letter in word if letter.isalpha())
    )
    return " ".join(filter(None, words))


def _direction(text: str) -> str:
    """That of its first letter: "L", "R", or "" without one."""
    kinds = {"L": "L", "R": "R", "AL": "R"}
    return next(filter(None, (kinds.get(unicodedata.bidirectional(sign)) for sign in text)), "")


def is_from_the_right(text: str) -> bool:
    return _direction(text) == "R"


def runs_of(text: str, face: str) -> list[Run]:
    """The text in pieces of one font each, from left to right. Pillow orders each within."""
    runs: list[Run] = []
    for sign in text:
        is_attached = runs and (sign in JOINERS or unicodedata.category(sign).startswith("M"))
        last = runs[-1].face if runs else face
        own = _face_for(sign, last if is_attached else face) or last
        if runs and own == last:
            runs[-1] = Run(own, runs[-1].text + sign)
        else:
            runs.append(Run(own, sign))
    return _left_to_right(runs)


def _left_to_right(runs: list[Run]) -> list[Run]:
    """What follows a word from the right runs that way too, up to a word from the left."""
    ordered: list[Run] = []
    turned: list[Run] = []
    for run in runs:
        direction = _direction(run.text)
        closes_outer = ")" in run.text and not any("(" in each.text for each in turned)
        if direction == "R":
            turned.append(run)
        elif turned and not direction and not closes_outer:
            signs = re.findall(r"\d+|[ -~]|[^ -~]+", run.text)
            turned.append(Run(run.face, "".join(reversed(signs))))
        else:
            ordered += [*_mirrored(turned), run]
            turned = []
    return ordered + _mirrored(turned)


def _mirrored(runs: list[Run]) -> list[Run]:
    return [Run(face, text.translate(MIRRORED)) for face, text in reversed(runs)]
