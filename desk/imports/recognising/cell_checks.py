"""Some headings mean one thing or another, and only their cells can tell."""

import re
from contextlib import suppress

from core.refusals import Refusal
from desk.imports.cells.dates import NUMERIC, read_time
from desk.imports.cells.results import ResultReader
from desk.imports.cells.values import NOTHING, Numbers
from desk.imports.cells.words import RESULTS, parts_in
from desk.imports.recognising.layouts import Layout, Shape

LONGEST_LIKELY_MATCH = 25


def is_data(cell: str) -> bool:
    return bool(NUMERIC.match(cell) or re.fullmatch(r"\d{5}[\d.,]*|\d+ ?[-:] ?\d+", cell))


def check_against_cells(layout: Layout) -> None:
    chosen = {name for name, _text in layout.mapping}
    _check_times(layout, chosen)
    _check_lengths(layout, chosen)
    _check_sides(layout, chosen)
    _find_verbs(layout, chosen)
    _find_aliases(layout, chosen)
    shape = layout.shape
    layout.columns = {name: ats for name, ats in layout.columns.items() if _is_used(name, shape)}


def _check_times(layout: Layout, chosen: set[str]) -> None:
    columns = layout.columns
    if "played_at" not in columns and not columns.keys() >= {"year", "month", "day"}:
        for name in ("time", "day"):
            if any(is_data(cell) and ":" not in cell[:3] for cell in layout.sample(name)[:1]):
                columns.setdefault("played_at", columns.pop(name))
    if "played_at" in columns or not columns.keys() >= {"year", "month", "day"}:
        for name in ("year", "month", "day"):
            columns.pop(name, None)
    times = layout.sample("time")[:100]
    if "time" not in chosen and 5 * sum(map(_is_time, times)) < 4 * len(times):
        del columns["time"]  # How long the game took, most likely.


def _check_lengths(layout: Layout, chosen: set[str]) -> None:
    """A bare “Length” can also be minutes or moves."""
    column = layout.first("length")
    if column is None or "length" in chosen or layout.is_export:
        return
    cells = [cell for cell in layout.sample("length") if cell not in NOTHING]
    is_bare = layout.headings[column].lower() == "length"
    if is_bare and 2 * sum(map(_is_duration, cells)) > len(cells):
        del layout.columns["length"]


def _is_duration(cell: str) -> bool:
    if cell.isdecimal():
        return float(cell) > LONGEST_LIKELY_MATCH
    return bool(re.match(r"(?i)\d+(:\d| ?[hms]| ?turns)|short|long", cell))


def _check_sides(layout: Layout, chosen: set[str]) -> None:
    columns, sides = layout.columns, set(layout.side_fields or ())
    for name in sides - chosen:  # As W1 and W2 are sets, beside Winner.
        cells = {at: "".join(row[at] for row in layout.sample_rows) for at in columns[name]}
        named = [at for at, text in cells.items() if any(map(str.isalpha, text.replace("NA", "")))]
        columns[name] = named or columns[name]

    if sides and not chosen & sides and (_may_be_each_for_themselves(layout) or _is_twice(layout)):
        for name in sides:
            del columns[name]  # So the user is asked.
    if not chosen & {"score1", "score2"} and _scores_are_standings(layout):
        del columns["score1"], columns["score2"]


def _find_verbs(layout: Layout, chosen: set[str]) -> None:
    """In "Ann, lost to, Bo, 3–1" the column between the names says who won, heading or not."""
    columns = layout.columns
    is_told = "winner" in layout or ("result" in layout and "score" in layout)
    if chosen or is_told or not layout.side_fields:
        return
    left, right = (columns[name] for name in layout.side_fields)
    taken, rows = set(layout.all(*columns)), layout.sample_rows
    for column in sorted(set(range(max(left) + 1, min(right))) - taken):
        if 2 * sum(bool(RESULTS(row[column])) for row in rows) > len(rows):
            if "result" in layout:
                columns["score"] = columns["result"]
            columns["result"] = [column]
            return


def _find_aliases(layout: Layout, chosen: set[str]) -> None:
    columns = layout.columns
    if layout.shape in (None, Shape.PLAYERS) and "player" in columns and not chosen:
        for column, heading in enumerate(layout.headings):
            parts = parts_in(heading)
            if parts and parts.nouns == {"nickname"} and column not in columns["player"]:
                columns.setdefault("alias", []).append(column)


def _may_be_each_for_themselves(layout: Layout) -> bool:
    """Players 1 to 4 are two pairs, unless one of them wins alone or each has their own score."""
    if layout.side_fields != ("player1", "player2"):
        return False
    labels = {
        at: parts.labels for at, text in enumerate(layout.headings) if (parts := parts_in(text))
    }
    seats = {labels.get(at, ())[:1] for at in layout.all("player1", "player2")}
    if len(seats) < 3:
        return False
    numbered = sum(own[:1] in seats for own in labels.values())
    scored = "score1" in layout and numbered >= 2 * len(seats)
    return scored or bool(set(layout.sample("winner")) & set(layout.sample("player1", "player2")))


def _is_twice(layout: Layout) -> bool:
    """Whether two tables stand side by side, whose winners would otherwise make one team."""
    date = layout.first("played_at")
    is_repeated = date is not None and layout.headings.count(layout.headings[date]) > 1
    return is_repeated and any(len(layout.columns[name]) > 1 for name in layout.side_fields or ())


def _scores_are_standings(layout: Layout) -> bool:
    """Chess pairings show the points that each player had before the game."""
    read = ResultReader({}, {}, layout.sample("result"))
    if not (read.is_chess and "score1" in layout and "score2" in layout):
        return False
    result, one, two = (layout.columns[name][0] for name in ("result", "score1", "score2"))
    numbers, against, outcome_of = Numbers(small=True), 0, layout.kind.outcome_of
    for row in layout.sample_rows:
        with suppress(Refusal):
            said, scores = read(row[result]), (numbers(row[one]) or 0, numbers(row[two]) or 0)
            against += bool(said and row[one] and said.outcome not in ("", outcome_of(scores)))
    return against > 1 and 4 * against > len(layout.sample_rows)


def _is_time(cell: str) -> bool:
    try:
        read_time(cell)
    except Refusal:
        return False
    return True


def _is_used(name: str, shape: Shape | None) -> bool:
    of_a_player = name in ("rating", "deviation", "games", "alias")
    if shape == Shape.PLAYERS:
        return of_a_player or name in ("player", "character", "ai")
    if shape == Shape.TWO_SIDES and name in ("game", "side", "place", "character", "ai"):
        return False
    return shape is None or not of_a_player
