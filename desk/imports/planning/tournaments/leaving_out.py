"""The tournaments and divisions of a file that its user does not want."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from desk.imports.answers import Question
from desk.imports.cells.values import quoted
from desk.imports.planning.tournaments.editions import Edition
from players.spelling import name_key


def mark_left_out(editions: Sequence[Edition], unwanted: Sequence[str]) -> list[Edition]:
    """Labels the editions, and returns those that a label or a name in `unwanted` means."""
    names = Counter(name_key(edition.name) for edition in editions)
    seen: Counter[str] = Counter()
    for edition in editions:
        returns = names[name_key(edition.name)] > 1
        label = f"{edition.name}, {edition.starts_on}" if returns else edition.name
        seen[label] += 1
        edition.label = f"{label} ({seen[label]})" if seen[label] > 1 else label
    keys = {name_key(text): text for text in unwanted}
    if unknown := keys.keys() - names.keys() - set(map(name_key, seen)):
        message = _("The file has no tournament called %s. Which should be left out?")
        choices = {label: label for label in seen}
        raise Question(message % quoted(keys[min(unknown)]), "leave_out", choices)
    return [e for e in editions if keys.keys() & {name_key(e.name), name_key(e.label)}]
