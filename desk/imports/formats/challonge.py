"""Versions 1 and 2 of Challonge's API: tournaments, or their matches and participants."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from core.stock_phrases import stock_phrase
from desk.imports import findings
from desk.imports.cells.values import quoted
from desk.imports.formats.challonge_matches import ChallongeMatch, Values, read_match
from desk.imports.formats.documents import Format
from desk.imports.formats.json_files import as_written_by, mentions
from desk.imports.formats.recorders import Recorder, is_bye, no_result_yet
from desk.imports.parsing.games import split_names
from desk.imports.readers.records import as_text, load
from desk.imports.readers.sheets import Sheet, Source
from ladder.kinds.base import outcome_of
from ladder.kinds.matches import written_sets
from tournaments.formats.divided import Groups
from tournaments.formats.knockout_results import KnockoutResults
from tournaments.models import FINAL_STAGE

FINAL_STAGE_NAME = stock_phrase("Final stage")
NAME = "Challonge"
KEYS = re.compile(
    rb'"(scores_?csv|score_?in_?sets|suggested_?play_?order|group_?player_?ids|(full_)?challonge_u\w+)"'
    rb'|"(participant|match)"\s*:\s*\{[^{}]{0,999}"(tournament_id|player1_id|seed)"'
    rb'|"participant"\s*:\s*\{\s*"id"|"type"\s*:\s*"(participant|tournament)"\s*,\s*"attributes"',
    re.IGNORECASE,
)
HOLDERS = ("data", "included", "tournaments", "participants", "matches")
NAME_KEYS = ("name", "displayname", "username", "challongeusername")
SINGULAR = ("tournament", "participant", "match")


class Found(NamedTuple):
    sheet: Sheet
    number: int
    values: Values


def fits(source: Source) -> bool:
    return mentions(source, KEYS)


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    found: dict[str, dict[str, Found]] = {kind: {} for kind in SINGULAR}
    for sheet in sheets:
        recorder.sheet = sheet
        value = load(sheet)
        with as_written_by(NAME):
            for kind, values in _objects(value, "", 0):
                entry = Found(sheet, len(found[kind]) + 1, values)
                found[kind][as_text(values["id"])] = entry
    if not found["match"] or not found["participant"]:
        message = _(
            "Challonge’s matches and its participants are both needed. Give the two files "
            "together, or one tournament’s JSON that includes them."
        )
        raise Refusal(message)

    events = defaultdict(list)
    with as_written_by(NAME):
        names = _names(found["participant"])
        titles = {
            key: as_text(each.values.get("name")) for key, each in found["tournament"].items()
        }
    for sheet, number, values in found["match"].values():
        recorder.sheet = sheet
        with recorder.at(number), as_written_by(NAME):
            own = as_text(values.get("tournamentid")) or next(iter(titles), "")
            events[own].append(read_match(values, recorder, number))
    for own_id, matches in events.items():
        event = recorder.event(titles.get(own_id, ""), f"{NAME} {own_id}")
        Stages(recorder, names).record(event, matches)


def _names(participants: dict[str, Found]) -> dict[str, str]:
    """By id. In a group, a participant goes by another one."""
    names = {}
    for own_id, (_sheet, _number, values) in participants.items():
        name = as_text(next(filter(None, map(values.get, NAME_KEYS)), ""))
        for each in (own_id, *(values.get("groupplayerids") or ())):
            names[as_text(each)] = name
    return names


def _objects(value: Any, tournament: str, depth: int) -> Iterator[tuple[str, Values]]:
    """Each tournament, participant and match, with its keys in one spelling."""
    for each in (value if isinstance(value, list) else [value]) if depth < 9 else ():
        if isinstance(each, list):
            yield from _objects(each, tournament, depth + 1)
            continue
        told = each | each.get("attributes", {})
        values = {key.replace("_", "").lower(): inner for key, inner in told.items()}
        values.setdefault("tournamentid", tournament)
        kind = _kind_of(values)
        if kind in SINGULAR:
            yield kind, values
        own = as_text(values["id"]) if kind == "tournament" else tournament
        for key in (*HOLDERS, *SINGULAR):
            if isinstance(values.get(key), list | dict):
                yield from _objects(values[key], own, depth + 1)


def _kind_of(values: Values) -> str:
    if "type" in values or "id" not in values:
        return as_text(values.get("type")).lower()
    if "tournamenttype" in values or "matches" in values:
        return "tournament"
    return "match" if "player1id" in values else "participant"


class Stages:
    def __init__(self, recorder: Recorder, names: dict[str, str]) -> None:
        self.recorder, self.names = recorder, names
        self.split = (lambda name: [name]) if recorder.kind.two_player else split_names([])

    def record(self, event: str, matches: list[ChallongeMatch]) -> None:
        groups = defaultdict(list)
        for match in matches:
            groups[match.group].append(match)
        final = groups.pop(0, [])
        for position, group in enumerate(sorted(groups), 1):
            name = self.recorder.part(event, Groups().label_of(position), format=Groups.key)
            self._record_stage(name, groups[group], 0)
        if groups and final:
            event = self.recorder.part(
                event, FINAL_STAGE_NAME, format=Groups.key, stage=FINAL_STAGE
            )
        self._record_stage(event, final, max((m.round for m in matches if m.group), default=0))

    def _record_stage(
        self, tournament: str, matches: list[ChallongeMatch], rounds_before: int
    ) -> None:
        """A losers' bracket counts its rounds below zero. They follow its players' own instead."""
        is_double = any(match.round < 0 for match in matches)
        last = max((match.round for match in matches), default=0)
        reached: dict[str, int] = defaultdict(int)
        matches = sorted(matches, key=lambda each: each.order)
        if is_double or _is_knockout(matches):
            self.recorder.set_format(tournament, KnockoutResults.key)
        for match in matches:
            round = match.round or last  # The match for third place has none.
            if is_double:
                round = max(round, 1 - round, *(reached[side] + 1 for side in match.sides))
                reached |= dict.fromkeys(filter(None, match.sides), round)
            self.recorder.sheet = match.sheet
            with self.recorder.at(match.number):
                self._record_match(match, tournament, round, rounds_before + round)

    def _record_match(self, match: ChallongeMatch, tournament: str, round: int, rank: int) -> None:
        recorder = self.recorder
        if unknown := [side for side in match.sides if side and side not in self.names]:
            raise Refusal(_("No participant has the id %s.") % quoted(unknown[0]))
        names = [self.names.get(side, "?") for side in match.sides]
        if not match.outcome:
            raise no_result_yet(*names)
        if len(real := [name for name in names if not is_bye(name)]) < 2:
            for member in self.split(real[0]) if real else ():
                recorder.bye(match.played_at, member, 1, tournament, round)
            return
        scores, sets = self._scores(match)
        seats = [
            recorder.seat(name, side + 1, score=scores[side])
            for side in (0, 1)
            for name in self.split(names[side]) or [""]
        ]
        terms = {"tournament": tournament, "round": round, "rank": rank, "sets": sets}
        terms |= {"external_id": f"challonge-{match.id}", "unrated": match.unrated}
        recorder.game(match.played_at, seats, match.outcome, **terms)

    def _scores(self, match: ChallongeMatch) -> tuple[tuple[float | None, float | None], str]:
        """The winner decides. Organisers often leave the score at 0–0, or put any."""
        kind, sets = self.recorder.kind, [pair for pair in match.sets if any(pair)]
        if len(sets) == 1 and kind.outcome_of(sets[0]) == match.outcome:
            return sets[0], ""
        if len(sets) > 1 and outcome_of(kind.match_rules.tally(sets)) == match.outcome:
            return (None, None), self.recorder.sets(sets)
        if sets:
            text = _("The score %s does not go with the winner, and is left out.")
            self.recorder.note(findings.ODD, match.number, text % written_sets(sets[:9]))
        return (None, None), ""


def _is_knockout(matches: list[ChallongeMatch]) -> bool:
    """Nobody who has lost plays again, except for third place."""
    main = sorted((match for match in matches if match.round), key=lambda match: match.round)
    beaten: set[str] = set()
    for match in main:
        if match.group or match.outcome == "draw" or not beaten.isdisjoint(match.sides):
            return False
        beaten |= {match.sides[match.outcome == "side1"]} if match.outcome else set()
    return len({match.round for match in main}) > 1


FORMAT = Format(NAME, fits, read, joins_files=True)
