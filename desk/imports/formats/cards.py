"""Files that list each player's rounds, and so tell every game twice: once from each side."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.values import quoted
from desk.imports.findings import PassedOver
from desk.imports.formats.recorders import Recorder, is_bye
from ladder.kinds.base import outcome_of
from tournaments.models import MOST_ROUNDS


class Turn(NamedTuple):
    """One player's round. With points and no opponent it is a bye, and with neither, nothing."""

    opponent: int = 0
    points: float | None = None
    move: int = 0  # 1 for moving first, 2 for second.
    score: float | None = None
    unrated: str = ""
    is_excused: bool = False


@dataclass
class Card:
    line: int
    name: str
    turns: list[Turn]
    total: float | None = None  # The points that the file gives the player.

    def turn(self, round: int) -> Turn:
        return self.turns[round - 1] if round <= len(self.turns) else Turn()

    @property
    def points(self) -> float:
        return sum(turn.points or 0 for turn in self.turns)


def record_cards(
    recorder: Recorder,
    cards: Mapping[int, Card],
    tournament: str,
    day: datetime | None = None,
    days: Mapping[int, datetime] | None = None,
) -> None:
    """`cards` are by the number that opponents know them by, and `days` by round."""
    if long := [card.line for card in cards.values() if len(card.turns) > MOST_ROUNDS]:
        message = _("Line %(line)d has more than %(most)d rounds.")
        raise Refusal(message % {"line": long[0], "most": MOST_ROUNDS})
    turns = sorted(
        (round, card.line, number)
        for number, card in cards.items()
        if not is_bye(card.name)
        for round in range(1, len(card.turns) + 1)
    )
    for round, line, number in turns:
        day = (days or {}).get(round, day)
        with recorder.at(line):
            _record(recorder, cards, number, round, tournament, day)
    for card in cards.values():
        check_total(recorder, card.line, card.name, card.total, card.points)


def check_total(recorder: Recorder, line: int, name: str, told: float | None, own: float) -> None:
    if told not in (None, own):
        text = _("%(name)s has %(told)g points in the file, but %(own)g by its results.")
        recorder.note(findings.ODD, line, text % {"name": quoted(name), "told": told, "own": own})


def _record(
    recorder: Recorder,
    cards: Mapping[int, Card],
    number: int,
    round: int,
    tournament: str,
    day: datetime | None,
) -> None:
    card = cards[number]
    own, other = card.turn(round), cards.get(card.turn(round).opponent)
    if not own.opponent or other is card or (other and is_bye(other.name)):
        if own.points is not None:
            recorder.bye(day, card.name, own.points, tournament, round, own.is_excused)
        return
    words = {"round": round, "name": quoted(card.name), "number": own.opponent}
    if other is None:
        message = _(
            "In round %(round)d, %(name)s meets number %(number)d, whom the file lacks. "
            "It may be cut off."
        )
        raise Refusal(message % words)
    theirs = other.turn(round)
    words |= {"other": quoted(other.name), "line": other.line}
    if theirs.opponent != number:
        message = _("In round %(round)d, %(name)s meets %(other)s, but line %(line)d does not say so.")  # fmt: skip  # noqa: E501
        raise Refusal(message % words)
    if (other.line, own.opponent) < (card.line, number):
        return  # It came with the other's card.
    if own.points is None and theirs.points is None:
        text = _("Round %(round)d: %(name)s and %(other)s have no result yet.")
        raise PassedOver(findings.PASSED, text % words)
    if not _agree(own, theirs):
        message = _("In round %(round)d, line %(line)d tells the game of %(name)s and %(other)s differently.")  # fmt: skip  # noqa: E501
        raise Refusal(message % words)
    sides = [(card.name, own), (other.name, theirs)]
    if own.move == 2 or theirs.move == 1:
        sides.reverse()
    points = [turn.points or 0 for _name, turn in sides]
    recorder.duel(
        day,
        [name for name, _turn in sides],
        outcome_of(points),
        [turn.score for _name, turn in sides],
        first=int(bool(own.move or theirs.move)),
        unrated=(own.unrated or theirs.unrated) if any(points) else "forfeit",
        tournament=tournament,
        round=round,
    )


def _agree(own: Turn, theirs: Turn) -> bool:
    if own.points is None or theirs.points is None or (own.move and own.move == theirs.move):
        return False
    if not own.points and not theirs.points:  # Neither came, unless they have played for scores.
        return not (own.score or theirs.score)
    return own.points + theirs.points == 1
