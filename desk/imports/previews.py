"""Rehearsing or carrying out a plan, and what the page and the command then show of it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import time
from typing import Any

from django.utils.translation import gettext as _

from core.dates import written
from core.refusals import Refusal
from core.words import figure
from desk.imports import findings
from desk.imports.answers import CORRECT, Answers, Question
from desk.imports.formats.documents import Document
from desk.imports.newcomers import PLAYERS_SHOWN, newcomers_in
from desk.imports.outlook import leaders_with
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.plans import Plan
from desk.imports.progress import OnProgress
from desk.imports.readers.sheets import Sheet
from desk.imports.readers.text import ENCODINGS, is_unicode
from desk.imports.recognising.layouts import Layout
from desk.imports.storing.storing import store
from players.lookup import qualified

GAMES_SHOWN = 10
TOURNAMENTS_SHOWN = 50
EXAMPLES_SHOWN = 3

Values = dict[str, Any]


@dataclass
class Preview:
    obstacle: str = ""  # A question, or why the file cannot be imported.
    asks: str = ""  # The answer that the question wants.
    choices: list[tuple[str, str]] = field(default_factory=list)
    tables: list[Values] = field(default_factory=list)
    sheet_names: list[str] = field(default_factory=list)
    date_order: str = ""
    notes: list[str] = field(default_factory=list)  # What was decided without asking.
    advice: list[str] = field(default_factory=list)  # For rows that fail alike.
    values: list[Values] = field(default_factory=list)  # Results that only the user can explain.
    strays: list[Values] = field(default_factory=list)  # Winners who are spelt like no player.
    is_skewed: bool = False
    counts: dict[str, int] = field(default_factory=dict)
    findings: dict[str, list[Values]] = field(default_factory=dict)
    span: list[str] = field(default_factory=list)
    games: list[Values] = field(default_factory=list)
    tournaments: list[Values] = field(default_factory=list)
    newcomers: list[Values] = field(default_factory=list)
    namesakes: list[Values] = field(default_factory=list)
    leaders: list[Values] = field(default_factory=list)
    earlier: str = ""  # How it was taken beside an earlier sheet, if that is open to doubt.
    change: int | None = None  # Its entry in the log, once it is carried out.


def preview(plan: Plan, on_progress: OnProgress) -> Preview:
    """Makes the plan, and rates the ladder as it would be. This uses up the plan's games."""
    shown = _made(plan, on_progress)
    if not shown.obstacle and not plan.is_empty:
        on_progress(_("Working out the ratings"), 0, 1)
        try:
            shown.leaders = list(leaders_with(plan))
        except Refusal as refusal:
            shown.obstacle = refusal.message
    return shown


def carry_out(
    plan: Plan,
    on_progress: OnProgress,
    seen: Preview | None = None,
    on_planned: Callable[[Preview], None] = lambda shown: None,
) -> Preview:
    """Makes the plan and stores it, within `importing`. With an obstacle, nothing was stored.

    It changes no stored game in a way that its user has not `seen`, if they had a preview.
    """
    on_planned(shown := _made(plan, on_progress))
    if seen and not _offers_taken(shown, plan.answers) <= _offers_taken(seen, plan.answers):
        shown.obstacle = _("This would change more than the preview showed. Look it over again.")
    try:
        if not shown.obstacle and (change := store(plan, on_progress)):
            shown.change = change.pk
    except Refusal as refusal:
        shown.obstacle = refusal.message
    return shown


def _offers_taken(shown: Preview, answers: Answers) -> set[str]:
    categories = [findings.CHANGED, findings.MOVED] if answers.changed == CORRECT else []
    categories += [findings.MISSING] if answers.void_missing else []
    return {
        json.dumps([category, finding["game"] or finding["text"], finding["changes"]])
        for category in categories
        for finding in shown.findings.get(category, [])
    }


def _made(plan: Plan, on_progress: OnProgress) -> Preview:
    """Makes the plan and describes it, as far as it gets."""
    shown = Preview()
    try:
        plan.make(on_progress)
    except Refusal as refusal:
        shown.obstacle = refusal.message
        if isinstance(refusal, Question):
            shown.asks, shown.choices = refusal.field, list(refusal.choices.items())
    shown.tables, shown.date_order = list(map(_table, plan.layouts)), plan.date_order
    shown.sheet_names = plan.layouts[0].sheet_names if plan.layouts else []
    shown.notes = list(_notes(plan))
    if shown.asks or not shown.obstacle:
        shown.tables += [_file(each, sheet) for each in plan.documents for sheet in each.sheets]
    if shown.obstacle:
        return shown

    resolver = plan.resolver
    shown.advice, shown.is_skewed = plan.findings.advice(), plan.is_skewed
    shown.values = list(plan.meanings.met.values())
    strays = [{"name": text, "like": like} for text, like in resolver.strays.items() if like]
    shown.strays = strays[:PLAYERS_SHOWN]
    shown.counts = dict(+plan.findings.counts) | {
        "games": len(plan.games),
        "known": plan.known,
        "corrections": len(plan.revision.corrections),
        "moves": plan.revision.moved,
        "voids": len(plan.revision.voids),
        "old_byes": len(plan.revision.old_byes),
        "players": len(resolver.new_players) - len(resolver.ambiguous),
        "names": len(resolver.new_names) - len(resolver.new_players),
        "new_byes": sum(len(edition.byes) for edition in plan.editions),
        "starts": len(plan.starts),
        "tournaments": sum(not edition.stored for edition in plan.editions),
    }
    shown.earlier = plan.revision.taken_as
    shown.findings = {
        category: [finding._asdict() for finding in sorted(found, key=lambda finding: finding[:2])]
        for category, found in plan.findings.kept.items()
    }
    shown.span = [_when(plan, row, "long_day") for row in plan.games[:1] + plan.games[-1:]]
    shown.games = [_game(plan, row) for row in plan.games[:GAMES_SHOWN]]
    shown.tournaments = [
        {
            "name": edition.name,
            "starts_on": written(edition.starts_on),
            "games": len(edition.rows),
            "k": figure(edition.k),
            "is_new": not edition.stored,
            "label": edition.label,
            "is_left_out": place < len(plan.left_out),
        }
        for place, edition in enumerate(plan.left_out + plan.editions[:TOURNAMENTS_SHOWN])
    ]
    shown.newcomers = newcomers_in(plan)
    shown.namesakes = [
        {"name": str(resolver.new_players[pk]), "like": [qualified(name) for name in candidates]}
        for pk, candidates in list(resolver.ambiguous.items())[:PLAYERS_SHOWN]
    ]
    return shown


def _notes(plan: Plan) -> Iterator[str]:
    for layout in plan.layouts:
        where = f"{layout.sheet}: " if len(plan.layouts) > 1 else ""
        yield from (where + note for note in layout.notes)
    yield from (sheet.note for each in plan.documents for sheet in each.sheets if sheet.note)
    sheets = [layout.sheet for layout in plan.layouts]
    sheets += (sheet for each in plan.documents for sheet in each.sheets)
    for encoding in sorted({sheet.encoding for sheet in sheets} - {""}):
        if not is_unicode(encoding):
            yield _encoding_note(encoding, plan)
    for text in plan.resolver.shortened[:1]:
        yield _("In names such as “%s”, the number is taken for a rating and left out.") % text


def _encoding_note(encoding: str, plan: Plan) -> str:
    names = dict.fromkeys(said.text for said in plan.resolver.mentions if not said.text.isascii())
    said = {"encoding": ENCODINGS.get(encoding, encoding)}
    if not names:
        return _("The file is read as %(encoding)s.") % said
    said["names"] = ", ".join(list(names)[:PLAYERS_SHOWN])
    return _("The file is read as %(encoding)s. Check the spelling of: %(names)s.") % said


def _table(layout: Layout) -> Values:
    fields = layout.fields_by_column
    columns, rows = [], layout.sample_rows[:200]
    for column, heading in enumerate(layout.headings):
        cells = dict.fromkeys(_shown(row[column]) for row in rows if row[column])
        if heading or cells:
            shown = {
                "label": _shown(layout.label(column), 200),
                "heading": _shown(heading) or _("Column %d") % (column + 1),
                "field": fields.get(column, ""),
            }
            columns.append(shown | {"examples": list(cells)[:EXAMPLES_SHOWN]})
    sheet = layout.sheet
    return {"name": str(sheet), "sheet": sheet.name, "encoding": sheet.encoding, "columns": columns}


def _file(document: Document, sheet: Sheet) -> Values:
    shown = {"name": str(sheet), "sheet": sheet.name, "encoding": sheet.encoding}
    return shown | {"columns": [], "format": document.name}


def _shown(cell: str, most: int = 40) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in cell[:most])


def _when(plan: Plan, row: ImportedGame, form: str = "") -> str:
    local = row.played_at.astimezone(plan.reading.zone)
    return written(
        local.replace(tzinfo=None), form or ("day" if local.time() == time() else "moment")
    )


def _game(plan: Plan, row: ImportedGame) -> Values:
    terms = [row.tournament]
    terms += [_("round %d") % row.round] if row.round is not None else []
    terms += [f"K {figure(row.k)}"] if row.k is not None else []
    terms += [_("forfeit") if row.unrated == "forfeit" else _("unrated")] if row.unrated else []
    return {
        "line": row.line,
        "when": _when(plan, row),
        "headline": plan.ladder.kind.headline(row),
        "terms": ", ".join(filter(None, terms)),
    }
