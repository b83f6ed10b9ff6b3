"""Translation for code that cannot import Django. The `ladder` app plugs Django's in."""

from collections.abc import Callable

translate: Callable[[str], str] = str


def gettext(text: str) -> str:
    return translate(text)


def gettext_noop(text: str) -> str:
    """Marks a label that is translated where it is shown."""
    return text


def signed(number: float, decimals: int = 0) -> str:
    """A change with its sign, and a real minus."""
    text = f"{number:+.{decimals}f}"
    return text[1:] if float(text) == 0 else text.replace("-", "−")


def percent(chance: float) -> str:
    """A chance, never rounded to a certainty."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"
