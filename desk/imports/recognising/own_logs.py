"""One player's log, which names their opponents and never themselves."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from desk.imports.answers import Question
from desk.imports.cells.values import protected
from desk.imports.readers.sheets import Line
from desk.imports.recognising.fields import OUTCOME_FIELDS
from desk.imports.recognising.layouts import Layout


def with_owner(layout: Layout, owner: str) -> Layout:
    """Such a log with a column for its owner. Any other table stays as it is."""
    has = layout.columns.keys()
    if (
        layout.shape
        or "opponent" not in has
        or has & {"player", "winner"}
        or not has & OUTCOME_FIELDS
    ):
        return layout
    if not owner.strip():
        message = _("%s names only the opponents. Whose games are these?")
        raise Question(message % layout.sheet, "owner")
    width, own = len(layout.headings), [protected(owner.strip())]

    def lines() -> Iterator[Line]:
        for line, cells in layout.rows():
            is_aside = not cells[layout.columns["opponent"][0]] and sum(map(bool, cells)) < 3
            yield line, cells[:width] + ([""] if is_aside else own) + cells[width:]

    return replace(
        layout,
        sheet=replace(layout.sheet, lines=lines),
        headings=[*layout.headings, _("Whose log")],
        columns=layout.columns | {"player": [width]},
    )
