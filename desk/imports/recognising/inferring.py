"""What no heading tells, the cells may: but only where a single column, or pair, fits."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations

from django.utils.translation import gettext as _

from desk.imports.cells.looks import has_digit, is_date, read_result, share
from desk.imports.cells.results import SIDE_1, SIDE_2, is_in_order
from desk.imports.cells.terms import incident_in
from desk.imports.cells.values import quoted
from desk.imports.cells.words import NOUNS, RESULTS, SIDES, fold, parts_in
from desk.imports.recognising.fields import fields_for
from desk.imports.recognising.layouts import Layout, Shape
from ladder.kinds.base import outcome_of

MOST = 0.8
CLOCK_OR_DATE = re.compile(r"\d\d?:\d\d$|\d+[-/.]\d+[-/.]\d")
WIDEST_UNKNOWN_TABLE = 30


def infer(layout: Layout, *, needs_date: bool) -> None:
    if not layout.kind.parts and len(layout.headings) <= WIDEST_UNKNOWN_TABLE:
        if not (layout.shape or layout.side_fields or "player" in layout):
            _take(layout, _sides(layout), "player1", "player2")
        if layout.side_fields and "winner" not in layout:
            _infer_result(layout, *(layout.columns[name] for name in layout.side_fields))

    columns = layout.columns
    if "played_at" in columns or not columns.keys() >= {"year", "month", "day"}:
        dated = layout.all("time", "day")
        dated += layout.free_columns if needs_date and "started_at" not in columns else []
        if "played_at" not in columns and layout.shape != Shape.PLAYERS:
            found = ([at] for at in dated if share(is_date, layout.cells_in(at)) > MOST)
            _take(layout, found, "played_at")
        for name in ("year", "month", "day"):
            layout.columns.pop(name, None)
    if layout.shape in (None, Shape.PLAYERS) and "player" in layout and not layout.mapping:
        for column in layout.free_columns:
            if (parts := parts_in(layout.headings[column])) and parts.nouns == {"nickname"}:
                layout.columns.setdefault("alias", []).append(column)
    for column in layout.free_columns if layout.side_fields and not layout.is_export else ():
        if any(map(_tells_of_forfeit, set(layout.cells_in(column)))):
            layout.columns.setdefault("remark", []).append(column)


def _tells_of_forfeit(cell: str) -> bool:
    """Under an unknown heading, "def" may be "defeats", and "FF" somebody's initials."""
    return incident_in(cell) == "forfeit" and fold(cell) not in ("def", "default", "ff")


def _take(layout: Layout, ways: Iterable[Iterable[int]], *names: str) -> None:
    is_chosen = any(name in names for name, _column in layout.mapping)
    if is_chosen or len(found := list(ways)) != 1:
        return
    for name, column in zip(names, found[0], strict=True):
        layout.columns = {n: ats for n, ats in layout.columns.items() if ats != [column]}
        layout.columns[name] = [column]
        message = _("The column %(column)s is read as “%(field)s”, going by its cells.")
        said = {"column": quoted(layout.label(column)), "field": fields_for(layout.kind)[name]}
        layout.notes.append(message % said)


def _sides(layout: Layout) -> Iterator[tuple[int, int]]:
    """Two columns that draw on the same names, and never hold the same one in a row."""
    names = {at: set(layout.cells_in(at)) for at in layout.free_columns}
    worded = (at for at in names if share(_is_only_a_name, names[at]) > MOST)
    for one, two in combinations(worded, 2):
        are_mixed = 3 * len(names[one] & names[two]) >= min(len(names[one]), len(names[two]))
        if are_mixed and not any(row[one] == row[two] != "" for row in layout.sample_rows):
            yield one, two


def _is_only_a_name(cell: str) -> bool:
    return len(cell) > 1 and not has_digit(cell[0]) and read_result(cell) is None


def _infer_result(layout: Layout, left: list[int], right: list[int]) -> None:
    free, rows = layout.free_columns, layout.sample_rows
    # In "Ann, lost to, Bo, 3–1" the column between the names says who won.
    between = (at for at in free if max(left) < at < min(right))
    verbs = [[at] for at in between if share(RESULTS, (row[at] for row in rows)) > 0.5]
    if len(verbs) == 1 and not layout.mapping and not ("result" in layout and "score" in layout):
        if "result" in layout:
            layout.columns["score"] = layout.columns.pop("result")
        _take(layout, verbs, "result")
    is_a_player = {row[at] for row in rows for at in left + right}.__contains__
    if layout.shape or any(share(is_a_player, layout.cells_in(at)) > 0.5 for at in free):
        return  # Whether that is the winner or the loser, only its heading could say.
    results = [at for at in free if _may_be_results(layout, at)]
    scores = [at for at in free if at > left[0] and _may_be_scores(layout, at)]
    if len(scores) == 2 and results in ([], scores):
        pairs = (f"{row[scores[0]]}-{row[scores[1]]}" for row in rows)
        if left[0] < right[0] and _both_sides_win(pairs):
            _take(layout, [scores], "score1", "score2")
    elif len(scores) < 2 or set(results).isdisjoint(scores):
        _take(layout, ([at] for at in results), "result")


def _both_sides_win(cells: Iterable[str]) -> bool:
    """If not, the columns are a winner's and a loser's, in an order that the cells do not tell."""
    told = filter(None, map(read_result, set(cells)))
    return {SIDE_1, SIDE_2} <= {s.outcome or (s.scores and outcome_of(s.scores)) for s in told}


def _may_be_scores(layout: Layout, column: int) -> bool:
    """Small numbers, under a heading that speaks of a score, or of no more than a side."""
    words = re.findall(r"[^\W\d_]+", layout.headings[column])
    is_small = share(re.compile(r"\d{1,3}").fullmatch, layout.cells_in(column)) > MOST
    return is_small and (all(map(SIDES, words)) or "score" in map(NOUNS, words))


def _may_be_results(layout: Layout, column: int) -> bool:
    """Bare 1s and 0s under an unknown heading could be any yes or no."""
    cells = layout.cells_in(column)
    if not any(layout.headings) and {"0", "1"} <= set(cells) <= {"0", "1", "0.5", ".5", "½"}:
        return True
    fit = share(lambda cell: RESULTS(cell) or is_in_order(cell), cells) > MOST
    return fit and share(CLOCK_OR_DATE.match, cells) < MOST and _both_sides_win(cells)
