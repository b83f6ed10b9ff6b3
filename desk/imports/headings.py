"""From a row of headings to the field that each column holds."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from desk.imports.fields import REPEATABLE, SIDE_FIELDS, fields_for, parts_of
from desk.imports.words import COLUMNS, FATES, NOUNS, ROLES, SIDES, fold
from ladder.systems.base import System

LONGEST_HEADING = 40
# Sides whose order goes without saying. Any others are taken from left to right.
USUAL_SIDES = {"1": 1, "2": 2, "a": 1, "b": 2, "home": 1, "away": 2, "white": 1, "black": 2}
SHORT = ("a", "b", "ta", "tb", "pa", "pb")  # Headings of nothing but single letters.
BY_RESULT = ("winner", "loser")
# The nouns of a column that names a side's players, from the most telling to the least.
NAMING: tuple[set[str], ...] = (
    {"player", "name"},
    {"player"},
    {"name"},
    set(),
    {"team", "name"},
    {"team"},
    {"nickname"},
    {"player", "id"},
    {"id"},
    {"team", "id"},
)

Columns = dict[str, list[int]]


class Parts(NamedTuple):
    """What a heading such as "Team A player 2" is made of."""

    nouns: frozenset[str]
    labels: tuple[str, ...]  # Sides and numbers, the likeliest to be the side first.
    is_sure: bool  # Whether that one is the side for certain.
    rank: int

    @property
    def naming(self) -> int | None:
        nouns = set(self.nouns) - {"partner"} - ({"team"} if "player" in self.nouns else set())
        return NAMING.index(nouns) if nouns in NAMING else None


@lru_cache(maxsize=4096)
def _words_in(text: str) -> tuple[str, ...] | None:
    """The fewest known words that spell `text`. German and Dutch write them without spaces."""
    if not text:
        return ()
    digits = re.match(r"\d+", text)
    starts = [digits[0]] if digits else []
    starts += (text[:end] for end in range(len(text), 0, -1) if not text[:end].isdigit())
    known = (word for word in starts if word.isdigit() or NOUNS(word) or SIDES(word))
    ways = [(word, *rest) for word in known if (rest := _words_in(text[len(word) :])) is not None]
    return min(ways, key=len, default=None)


def _is_plausible(words: tuple[str, ...], heading: str) -> bool:
    """Single letters can spell anything, so at most one may be run together with other words."""
    tokens = re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]", anyascii(heading).replace("'", ""))
    alone = {token.lower() for token in tokens}
    letters = [word for word in words if len(word) == 1 and word.isalpha()]
    if NOUNS(words[0]) == "filler" or (len(letters) == len(words) and fold(heading) not in SHORT):
        return False
    return sum(letter not in alone for letter in letters) < 2


def parts_in(heading: str) -> Parts | None:
    words = _words_in(fold(heading)) if len(heading) <= LONGEST_HEADING else None
    if not words or not _is_plausible(words, heading):
        return None
    nouns: set[str] = set()
    sure: list[str] = []
    unsure, rank = [], 0
    for before, word in zip(("", *words), words, strict=False):
        if label := word if word.isdigit() else SIDES(word):
            is_word = len(label) > 2
            if is_word or NOUNS(before) == "team":
                sure.insert(0 if is_word else len(sure), label)
            elif NOUNS(before) != "set":
                unsure.append(label)
            else:
                nouns.add("numbered")
        elif NOUNS(word) not in ("filler", "own"):
            nouns.add(NOUNS(word))
            rank = max(rank, NOUNS.ranks[word])
    if "score" in nouns and SIDES(words[-1]) == "winner" and len(sure + unsure) > 1:
        sure.remove("winner")  # As in "Home sets won".
    if "numbered" in nouns:
        nouns.remove("numbered")
    elif "set" in nouns:
        nouns = nouns - {"set"} | {"score"}
    return Parts(frozenset(nouns), (*sure, *unsure), bool(sure), rank)


class Claims:
    """Of the columns that claim a field, the best gets it, or all of the best if it can repeat."""

    def __init__(self) -> None:
        self.ranks: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def add(self, field: str, column: int, rank: int = 0) -> None:
        self.ranks[field].append((rank, column))

    def best(self, field: str) -> list[int]:
        claims = self.ranks.get(field, [])
        return [column for rank, column in claims if rank == min(claims)[0]]

    def move(self, field: str, to: str) -> None:
        if field in self.ranks:
            self.ranks[to] += self.ranks.pop(field)

    def settle(self, system: System) -> Columns:
        known, repeatable = fields_for(system), REPEATABLE | parts_of(system).keys()
        return {
            field: self.best(field)[: None if field in repeatable else 1]
            for field in self.ranks
            if field in known
        }


def recognise(headings: list[str], system: System) -> Columns:
    claims = Claims()
    composed: dict[int, Parts] = {}
    for column, heading in enumerate(headings):
        if (repeat := re.fullmatch(r"(.+)\.\d", heading)) and repeat[1] in headings:
            heading = repeat[1]  # Some programs number a repeated heading so.
        for text in (heading, re.sub(r"[(\[/].*", "", heading)):  # As in "Date (dd/mm)".
            if parts_of(system) and (field := _seat_field(text, system)):
                claims.add(field, column)
            elif field := COLUMNS(text):
                claims.add(field, column, 0 if field == "remark" else COLUMNS.ranks[fold(text)])
            elif not text.isdigit() and (parts := parts_in(text)):
                composed[column] = parts
            else:
                continue
            break
    if parts_of(system):
        _claim_seats(claims, composed)
    else:
        _claim_sides(claims, composed)
    if "started_at" not in system.fields and "played_at" not in claims.ranks:
        claims.move("started_at", "played_at")
    return claims.settle(system)


def _seat_field(heading: str, system: System) -> str:
    """For games of many players, whose headings may be numbered or be named for a role."""
    text = re.sub(r"\d+", "", heading)
    if part := (ROLES if system.roles else FATES)(text):
        return part
    if system.fates and fold(text) == "status":
        return "fate"
    field = COLUMNS(text) or COLUMNS(re.sub(r"(?i)^player", "", text))
    return field if field in ("role", "killed_by_maniac", "fate", "population") else ""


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
        for noun in parts.nouns & {"score", "brilliancy", "character", "ai"}:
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
        best = min(
            (composed[c].naming or 0 for c in columns if "partner" not in composed[c].nouns),
            default=0,
        )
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
        for noun in parts.nouns & {"score", "brilliancy", "character", "ai"}:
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
    for noun in ("player", "side", "score", "brilliancy", "character", "ai"):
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
