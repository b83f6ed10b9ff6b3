"""From a row of headings to the field that each column holds."""

import re
from collections import defaultdict
from datetime import datetime
from itertools import count, takewhile

from desk.imports.cells.roles import role_key
from desk.imports.cells.words import (
    COLUMNS,
    FATES,
    FINISHERS,
    PLACINGS_COLUMNS,
    ROLES,
    USUAL_SIDES,
    Parts,
    fold,
    parts_in,
)
from desk.imports.recognising.fields import REPEATABLE, SIDE_FIELDS, field_names
from desk.imports.recognising.picks import can_spare_them, read_as_picks
from ladder.kinds.base import Kind
from ladder.kinds.conquest import FATE
from ladder.kinds.mafia import Mafia

BY_RESULT = ("winner", "loser")

Columns = dict[str, list[int]]


class Claims:
    """Of the columns that claim a field, the best gets it, or all of the best if it can repeat."""

    def __init__(self, kind: Kind) -> None:
        # What a heading can tell of a side or a seat, beside its name.
        self.details = ["character", "ai", "colour", *(field.name for field in kind.seat_fields)]
        self.ranks: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def add(self, field: str, column: int, rank: int = 0) -> None:
        self.ranks[field].append((rank, column))

    def best(self, field: str) -> list[int]:
        claims = self.ranks.get(field, [])
        return [column for rank, column in claims if rank == min(claims)[0]]

    def move(self, field: str, to: str) -> None:
        if field in self.ranks:
            self.ranks[to] += self.ranks.pop(field)

    def settle(self, kind: Kind) -> Columns:
        known, repeatable = field_names(kind), REPEATABLE | kind.parts.keys() | _of_line_ups(kind)
        return {
            field: self.best(field)[: None if field in repeatable else 1]
            for field in self.ranks
            if field in known
        }


def recognise(headings: list[str], kind: Kind) -> Columns:
    if "pick" in kind.fields and (as_picks := list(map(read_as_picks, headings))) != headings:
        columns = _recognise(as_picks, kind)
        if can_spare_them(columns, as_picks, kind):
            return columns
    return _recognise(headings, kind)


def _recognise(headings: list[str], kind: Kind) -> Columns:
    claims = Claims(kind)
    composed: dict[int, Parts] = {}
    line_up = (_numbered_seats(headings) or _finishers(headings)) if kind.has_places else {}
    for column, heading in enumerate(headings):
        if any(column in columns for columns in line_up.values()):
            continue
        if (repeat := re.fullmatch(r"(.+)\.\d", heading)) and repeat[1] in headings:
            heading = repeat[1]  # Some programs number a repeated heading so.
        for text in (heading, re.sub(r"[(\[/].*", "", heading)):  # As in "Date (dd/mm)".
            if kind.parts and (field := _seat_field(text, kind)):
                claims.add(field, column)
            elif kind.has_places and (rank := PLACINGS_COLUMNS.ranks.get(fold(text))):
                claims.add(PLACINGS_COLUMNS(text), column, rank)
            elif field := COLUMNS(text):
                claims.add(field, column, 0 if field == "remark" else COLUMNS.ranks[fold(text)])
            elif not text.isdigit() and (parts := parts_in(text)):
                composed[column] = parts
            elif text.lower().rstrip("12") in kind.fields:  # It has no words of its own yet.
                claims.add(text.lower(), column)
            else:
                continue
            break
    if kind.parts:
        _claim_seats(claims, composed)
    else:
        _claim_sides(claims, composed)
    if "started_at" not in kind.fields and "played_at" not in claims.ranks:
        claims.move("started_at", "played_at")
    return claims.settle(kind) | line_up


def _finishers(headings: list[str]) -> Columns:
    """As in "Winner, 2nd, 3rd place". Bare numbers are more often rounds, with scores below."""
    found: dict[str, int] = {}
    for column, heading in enumerate(headings):
        text = re.sub(r"(?i)\s*place$", "", heading)
        if not text.isdigit():
            found.setdefault(FINISHERS(text) or fold(text).removesuffix("th"), column)
    columns = [found[place] for place in takewhile(found.__contains__, map(str, count(1)))]
    return {"finisher": columns} if len(columns) > 2 else {}


def _numbered_seats(headings: list[str]) -> Columns:
    """As in "Player 1, Score 1, … Player 4, Score 4": over two, each with a score or a place."""
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for column, heading in enumerate(headings):
        if len(numbers := re.findall(r"\d{1,3}", heading)) == 1:
            stem = heading.replace(numbers[0], " ")
            parts = parts_in(stem)
            if "place" in (COLUMNS(stem), COLUMNS(re.sub(r"(?i)^player", "", stem))):
                found["place"][int(numbers[0])] = column
            elif (
                parts and not parts.labels and ("score" in parts.nouns or parts.naming is not None)
            ):
                found["score" if "score" in parts.nouns else "player"][int(numbers[0])] = column
    seats = sorted(found["player"])
    whole = {name: [own[n] for n in seats] for name, own in found.items() if sorted(own) == seats}
    return whole if len(seats) > 2 and len(whole) > 1 else {}


def _seat_field(heading: str, kind: Kind) -> str:
    """For games of many players, whose headings may be numbered or be named for a role."""
    text = re.sub(r"\d+", "", heading)
    if isinstance(kind, Mafia):
        if (role := role_key(kind, text)) and not _is_usual_heading(text):
            return role
    elif fate := FATES(text):
        return fate
    if kind.part is FATE and fold(text) == "status":
        return "fate"
    field = COLUMNS(text) or COLUMNS(re.sub(r"(?i)^player", "", text))
    return field if field in _of_line_ups(kind) else ""


def _is_usual_heading(text: str) -> bool:
    """A club may call a role Player or Date, which as a heading means what it always does."""
    parts = parts_in(text)
    is_known = COLUMNS(text) or (parts and (parts.nouns or "winner" in parts.labels))
    return bool(is_known) and not ROLES(text)


def _of_line_ups(kind: Kind) -> set[str]:
    return {f.name for f in kind.typed(kind.seat_fields) if f.type is not datetime and kind.parts}


def _claim_seats(claims: Claims, composed: dict[int, Parts]) -> None:
    for column, parts in composed.items():
        if "winner" in parts.labels:
            claims.add("result", column, 50)
        elif all(label.isdigit() for label in parts.labels):
            _claim_for_no_side(claims, column, parts)
    if "player" not in claims.ranks:
        claims.move("character", "player")


def _claim_for_no_side(claims: Claims, column: int, parts: Parts) -> None:
    if parts.nouns == {"team"} and "side" not in claims.ranks:
        claims.add("side", column, 50)
    elif parts.naming is not None:
        claims.add("player", column, 1 if "partner" in parts.nouns else parts.naming)
    elif "set" in parts.nouns:
        claims.add("sets", column)
    else:
        for noun in parts.nouns.intersection(claims.details):
            claims.add(noun, column, 50 + parts.rank)


def _claim_sides(claims: Claims, composed: dict[int, Parts]) -> None:
    labels = _side_labels(composed)
    namers: dict[str, list[int]] = defaultdict(list)
    for column, label in labels.items():
        if composed[column].naming is not None:
            namers[label].append(column)
    plain = [c for c, parts in composed.items() if not parts.labels and parts.naming is not None]
    # As in "Challenger, Defender", where only one of the headings tells its side.
    is_half_told = namers.keys() - {"opponent", *BY_RESULT} == {"home"}
    if is_half_told and (others := namers.pop("opponent", plain[:1])):
        namers["away"] = others
    sides = _sides_in_order([label for label in namers if label not in (*BY_RESULT, "opponent")])
    fields = {label: f"player{side}" for label, side in sides.items()}
    if "opponent" in namers and (numbers := list(filter(str.isdigit, namers))):
        sides, fields = {"opponent": 2}, {"opponent": "opponent"} | dict.fromkeys(numbers, "player")
    elif not sides and "opponent" in namers and (plain or not namers.keys() & {*BY_RESULT}):
        sides, fields = {"opponent": 2}, {"opponent": "opponent"}
    elif not sides and len(namers.keys() & {"opponent", *BY_RESULT}) > 1:
        sides = {"winner": 1, "loser": 2, "opponent": 2}
        fields = {"opponent": "" if "loser" in namers else "loser"}
    fields |= {label: label for label in BY_RESULT}

    for label, columns in namers.items():
        own = (composed[c].naming or 0 for c in columns if "partner" not in composed[c].nouns)
        best = min(own, default=0)
        for column in columns:
            if composed[column].naming == best or "partner" in composed[column].nouns:
                claims.add(fields.get(label, ""), column)
    for column, parts in composed.items():
        if not parts.labels:
            _claim_for_no_side(claims, column, parts)
        elif parts.naming is None:
            _claim_for_a_side(claims, column, parts, labels[column], USUAL_SIDES | sides)
    # As in "Set 1, Set 2, Tiebreak", whose headings are of unlike rank.
    if "sets" in claims.ranks:
        claims.ranks["sets"] = sorted((0, column) for _rank, column in claims.ranks["sets"])
    _take_sides_from_places(claims, has_sides=bool(sides))


def _claim_for_a_side(
    claims: Claims, column: int, parts: Parts, label: str, sides: dict[str, int]
) -> None:
    if "set" in parts.nouns and label in sides:
        claims.add(f"sets{sides[label]}", column)
    elif "score" in parts.nouns and label in BY_RESULT:
        claims.add(f"{label}_score", column, parts.rank)
    elif label in sides:
        for noun in parts.nouns.intersection(claims.details):
            claims.add(f"{noun}{sides[label]}", column, parts.rank)


def _side_labels(composed: dict[int, Parts]) -> dict[int, str]:
    """Each column's side. "1A, 1B, 2A, 2B" and "1A, 2A, 1B, 2B" both keep partners together."""
    labels = {column: parts.labels[0] for column, parts in composed.items() if parts.labels}
    doubles = {
        column: parts.labels
        for column, parts in composed.items()
        if len(parts.labels) == 2 and not parts.is_sure and parts.naming is not None
    }
    if len(doubles) > 2:
        one, two, *_rest = doubles.values()
        labels |= {column: both[one[0] != two[0]] for column, both in doubles.items()}
    return labels


def _sides_in_order(labels: list[str]) -> dict[str, int]:
    words = [label for label in labels if len(label) > 2]
    usual = ([a, b] for a, b in (("home", "away"), ("white", "black")) if {a, b} <= set(labels))
    labels = words if len(words) == 2 else next(usual, labels)
    if len(labels) % 2 or not (len(labels) == 2 or all(map(str.isdigit, labels))):
        return {}
    if len(labels) == 2 and {USUAL_SIDES.get(label) for label in labels} == {1, 2}:
        return {label: USUAL_SIDES[label] for label in labels}
    return {label: 1 + (2 * place >= len(labels)) for place, label in enumerate(labels)}


def _take_sides_from_places(claims: Claims, has_sides: bool) -> None:
    """Headings that name no side take it from their place, or from there being an opponent."""
    if "opponent" in claims.ranks and "player" not in claims.ranks:
        claims.move("side", "player")
    by_result = "loser" in claims.ranks and not claims.ranks.keys() & {"player1", "opponent"}
    if "player1" in claims.ranks or by_result:
        claims.ranks.pop("player", None)
    pairs = ((claims.best(one), claims.best(two)) for one, two in SIDE_FIELDS)
    side_2_is_left = next((two < one for one, two in pairs if one and two), False)
    for noun in ("player", "side", *claims.details):
        columns, is_name = claims.best(noun), noun in ("player", "side")
        one, two = ("player1", "player2") if is_name else (f"{noun}1", f"{noun}2")
        if len(columns) in (2, 4) and one not in claims.ranks and not (is_name and has_sides):
            del claims.ranks[noun]
            if side_2_is_left and not is_name:
                one, two = two, one  # As in "Away, Points, Home, Points".
            for place, column in enumerate(columns):
                claims.add(one if 2 * place < len(columns) else two, column)
        elif not is_name and two in claims.ranks and one not in claims.ranks:
            claims.move(noun, one)
    if by_result:
        claims.move("score1", "winner_score")
        claims.move("score2", "loser_score")
        if "winner_score" not in claims.ranks and "loser_score" in claims.ranks:
            claims.move("score", "winner_score")
    if "score1" in claims.ranks and "score2" not in claims.ranks and "result" not in claims.ranks:
        claims.move("score1", "result")
