"""Words and numbers in the reader's language, also for code that cannot import Django."""

import gettext as standard_gettext
from collections.abc import Callable, Iterable
from typing import Any

# The `ladder` app plugs Django's in.
translations: Any = standard_gettext.NullTranslations()
separators: Callable[[], dict[int, str]] = dict  # For `str.translate`, from English ones.


def gettext(text: str) -> str:
    return str(translations.gettext(text))


def ngettext(singular: str, plural: str, count: int) -> str:
    return str(translations.ngettext(singular, plural, count))


def pgettext(context: str, text: str) -> str:
    return str(translations.pgettext(context, text))


def gettext_noop(text: str) -> str:
    """Marks a label that is translated where it is shown."""
    return text


def uncapitalised(label: str) -> str:
    """A label as it stands after other words."""
    # Translators: “yes” if your language writes nouns with a capital, as German does. Else “no”.
    return label if pgettext("nouns have capitals", "no") == "yes" else label.lower()


def side_in_words(players: Iterable[object]) -> str:
    return " & ".join(map(str, players))


def sides_in_words(sides: Iterable[Iterable[object]], joint: str = " – ") -> str:
    return joint.join(map(side_in_words, sides))


def localised(number: str) -> str:
    """A number that Python wrote, with the reader's separators and a real minus."""
    text = number.replace("-", "−")
    return text.translate(separators()) if "." in text or "," in text else text


def figure(number: float, spec: str = ".10g") -> str:
    return localised(format(number, spec))


def figures(numbers: Iterable[float]) -> str:
    shown = list(map(figure, numbers))
    return ("; " if "," in "".join(shown) else ", ").join(shown)


def counted(number: int) -> str:
    return figure(number, ",")


def signed(number: float, decimals: int = 0) -> str:
    """A change with its sign."""
    text = f"{number:+.{decimals}f}"
    return localised(text[1:] if float(text) == 0 else text)


def per_cent(number: str) -> str:
    # Translators: a number and the per cent sign, with a no-break space if you put one between.
    return gettext("%(number)s%%") % {"number": number}


def percent(chance: float) -> str:
    """A chance, never rounded to a certainty."""
    return per_cent("<1" if chance < 0.005 else ">99" if chance >= 0.995 else f"{100 * chance:.0f}")


def ordinal(place: int) -> str:
    """Django's own would be masculine in Russian, where a place is not."""
    last_digit = 0 if 11 <= place % 100 <= 13 else place % 10
    if last_digit == 1:
        return pgettext("place", "%dst") % place
    if last_digit == 2:
        return pgettext("place", "%dnd") % place
    return (pgettext("place", "%drd") if last_digit == 3 else pgettext("place", "%dth")) % place
