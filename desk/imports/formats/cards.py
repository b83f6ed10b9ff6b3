"""Files that list each player's rounds, and so tell every game twice: once from each side."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from core.words import figure
from desk.imports import findings
from desk.imports.cells.values import quoted
from desk.imports.findings import PassedOver
from desk.imports.formats.recorders import Recorder, is_bye
from ladder.kinds.base import outcome_of
from players.spelling import name_key
from tournaments.models import MOST_ROUNDS

FIRST, SECOND = 1, 2
# What Scrabble's programs and directors enter for a game that somebody did not come to.
FORFEIT_SCORES = {0, 1, 50, -50, 75, -75, 100, -100}


class Turn(NamedTuple):
    """One player's round. With points and no opponent it is a bye, and with neither, nothing."""

    opponent: int = 0
    points: float | None = None
    move: int = 0  # `FIRST` or `SECOND`, if it is known.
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
        message = ngettext(
            "Line %(line)d has more than %(most)d round.",
            "Line %(line)d has more than %(most)d rounds.",
            MOST_ROUNDS,
        )
        raise Refusal(message % {"line": long[0], "most": MOST_ROUNDS})
    cards = _with_namesakes_apart(cards)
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
    lines: dict[str, int] = {}
    for card in cards.values():
        check_total(recorder, card.line, card.name, card.total, card.points)
        earlier = lines.setdefault(name_key(card.name), card.line)
        if earlier != card.line and not is_bye(card.name):
            text = _("%(name)s is in line %(line)d too, and is taken for the same player.")
            words = {"name": quoted(card.name), "line": earlier}
            recorder.note(findings.ODD, card.line, text % words)


def _with_namesakes_apart(cards: Mapping[int, Card]) -> dict[int, Card]:
    """Nobody plays twice in a round, so entries of one name that do get their numbers."""
    games = Counter(
        (name_key(card.name), round)
        for card in cards.values()
        if not is_bye(card.name)
        for round, turn in enumerate(card.turns)
        if turn.opponent
    )
    shared = {name for (name, _round), count in games.items() if count > 1}
    return {
        number: replace(card, name=f"{card.name} (#{number})")
        if name_key(card.name) in shared
        else card
        for number, card in cards.items()
    }


def check_total(recorder: Recorder, line: int, name: str, told: float | None, own: float) -> None:
    if told not in (None, own):
        text = _("The file gives %(name)s a score of %(told)s, but its results make %(own)s.")
        recorder.note(
            findings.ODD,
            line,
            text % {"name": quoted(name), "told": figure(told), "own": figure(own)},
        )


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
        message = _("In round %(round)d, %(name)s meets %(other)s, but not in line %(line)d.")
        raise Refusal(message % words)
    if (other.line, own.opponent) < (card.line, number):
        return  # It came with the other's card.
    if own.points is None and theirs.points is None:
        text = _("Round %(round)d: %(name)s and %(other)s have no result yet.")
        raise PassedOver(findings.PASSED, text % words)
    if not _agree(own, theirs):
        message = _("In round %(round)d, line %(line)d tells the game of %(name)s differently.")
        raise Refusal(message % words)
    names, turns = (card.name, other.name), (own, theirs)
    if own.move == SECOND or theirs.move == FIRST:
        names, turns = names[::-1], turns[::-1]
    points, scores = [turn.points or 0 for turn in turns], [turn.score for turn in turns]
    unrated = own.unrated or theirs.unrated
    if not any(points) or FORFEIT_SCORES.issuperset(scores):
        unrated, scores = "forfeit", [None, None]
    terms = {"unrated": unrated, "tournament": tournament, "round": round}
    first = 1 if own.move or theirs.move else 0
    recorder.duel(day, names, outcome_of(points), scores, first=first, **terms)


def _agree(own: Turn, theirs: Turn) -> bool:
    if own.points is None or theirs.points is None or (own.move and own.move == theirs.move):
        return False
    if not own.points and not theirs.points:  # Neither came, unless they have played for scores.
        return {own.score, theirs.score} <= {None, *FORFEIT_SCORES}
    return own.points + theirs.points == 1
