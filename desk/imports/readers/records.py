"""JSON: loading any, and seeing a list of records as a table."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from desk.imports.readers import limits, text
from desk.imports.readers.player_ids import with_names
from desk.imports.readers.sheets import Line, Sheet, Source
from players.spelling import UNSTORABLE

# A comment or a code fence above it is no JSON, but is best refused as a mistake in JSON.
OPENING = re.compile(rb'((//|```).*\n)?\s*(\{\s*["}]|\[\s*([\[\]{]|["\d][^\]]*(,|$)|$))')
CLOSING = re.compile(r"[\]}]")
SPACE = re.compile(r"\s*")
DEEPEST, MOST_LISTS = 6, 200

Cells = dict[str, str]


def is_json(source: Source) -> bool:
    return bool(OPENING.match(source.marks()))


def load(sheet: Sheet) -> Any:
    """The value in a file of text. Several in a row, as in JSON Lines, make a list."""
    whole = "\n".join(cells[0] for _number, cells in sheet.lines())
    decode, values, at = json.JSONDecoder(strict=False).raw_decode, [], 0
    try:
        while (at := SPACE.match(whole, at).end()) < len(whole):  # type: ignore[union-attr]
            value, at = decode(whole, at)
            values.append(value)
    except json.JSONDecodeError as error:
        is_cut = error.msg.startswith("Unterminated") or not CLOSING.search(whole, error.pos)
        message = (
            _("The JSON breaks off in line %(line)d. The file may be cut off.")
            if is_cut
            else _("The JSON has a mistake in line %(line)d, at character %(column)d.")
        )
        raise Refusal(message % {"line": error.lineno, "column": error.colno}, "file") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise Refusal(_("The JSON has a number with thousands of digits."), "file") from None
    return values[0] if len(values) == 1 else values


def _too_deep() -> Refusal:
    return Refusal(_("The JSON is nested too deeply to be a list of results."), "file")


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def as_label(value: object) -> str:
    """For text that is shown or stored without any further check."""
    return UNSTORABLE.sub("\ufffd", as_text(value))


def read(source: Source, encoding: str) -> list[Sheet]:
    """Each list of records is a sheet, which is named by its key if there are several."""
    limits.check_json_size(source.path.stat().st_size)
    plain = text.plain(source, encoding)
    lists = dict(_lists(load(plain), ()))
    if not lists:
        raise Refusal(_("This kind of file is not read: JSON without a list of records."), "file")
    if len(lists) > MOST_LISTS:
        raise Refusal(
            ngettext(
                "The JSON has more than %d list of records.",
                "The JSON has more than %d lists of records.",
                MOST_LISTS,
            )
            % MOST_LISTS,
            "file",
        )
    sheets = []
    for name, records in lists.items():
        lines = partial(_lines, records, _headings(records))
        name = name if len(lists) > 1 else ""
        sheets.append(Sheet(source.name, lines, len(records), name, plain.encoding))
    return with_names(sheets)


def _lists(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[Any]]]:
    if _are_all(value, dict) or _are_all(value, list):
        yield " ".join(path), value
    elif isinstance(value, dict) and len(path) < DEEPEST:
        inner = list(value.values())
        is_by_id = len(inner) > 1 and _are_all(inner, dict) and inner[0].keys() & inner[1].keys()
        if is_by_id and not any(_are_all(each, dict) for each in inner[0].values()):
            yield " ".join(path), inner
        else:
            for key, each in value.items():
                yield from _lists(each, (*path, as_label(key)))


def _are_all(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(type(each) is kind for each in value)


def _headings(records: list[Any]) -> list[str]:
    headings: dict[str, None] = {}
    for number, record in enumerate(records if isinstance(records[0], dict) else (), 1):
        for row in _rows(number, record):
            headings |= dict.fromkeys(row)
        limits.check_extent(number, len(headings))
    limits.check_cells(len(records) * len(headings))
    return list(headings)


def _lines(records: list[Any], headings: list[str]) -> Iterator[Line]:
    """A record's number stands for its line, since a whole file may be one."""
    if headings:
        yield 0, [as_label(heading) for heading in headings]
    for number, record in enumerate(records, 1):
        if isinstance(record, list):
            yield number, [_cell(value) for value in record]
        else:
            for row in _rows(number, record):
                yield number, [row.get(heading, "") for heading in headings]


def _rows(number: int, record: dict[str, Any]) -> list[Cells]:
    """A record with one list of others, such as its players, has a row for each of those."""
    record = _zipped(record)
    inner = [key for key, value in record.items() if _are_all(value, dict)]
    if len(inner) != 1:
        return [dict(_cells(record, ()))]
    shared = dict(_cells({key: record[key] for key in record if key not in inner}, ()))
    if "game" in shared:
        shared["game title"] = shared.pop("game")
    return [{"game": str(number)} | shared | dict(_cells(each, ())) for each in record[inner[0]]]


def _zipped(record: dict[str, Any]) -> dict[str, Any]:
    """One list of names, beside lists of as many numbers, becomes a list of players."""
    lists = {key: value for key, value in record.items() if isinstance(value, list)}
    names = [key for key, value in lists.items() if _are_all(value, str)]
    lengths = set(map(len, lists.values()))
    if names != ["players"] or len(lists) < 2 or len(lengths) > 1:
        return record
    keys = [key.removesuffix("s") for key in lists]
    players = [dict(zip(keys, each, strict=True)) for each in zip(*lists.values(), strict=True)]
    return {key: record[key] for key in record if key not in lists} | {"players": players}


def _cells(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if len(path) > DEEPEST:
        raise _too_deep()
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _cells(each, (*path, key))
    elif _are_all(value, dict):
        for number, each in enumerate(value, 1):
            yield from _cells(each, (*path, str(number)))
    elif cell := _cell(value):
        yield " ".join(path), cell


def _cell(value: Any) -> str:
    """Two numbers are a score, a list of such pairs is sets, and other lists are partners."""
    if not isinstance(value, list):
        return "" if isinstance(value, dict) else as_text(value)
    if _are_all(value, list):
        return ", ".join("-".join(map(as_text, pair)) for pair in value)
    are_scores = all(isinstance(each, int | float) or as_text(each)[:1].isdigit() for each in value)
    joint = "-" if _are_all(value, int) else ", " if are_scores else " & "
    return joint.join(map(as_text, value))
