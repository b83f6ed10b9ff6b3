"""One of Challonge's matches, whichever version of its API wrote it."""

import re
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.words import fold
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.records import as_label, as_text
from desk.imports.readers.sheets import Sheet
from ladder.kinds.matches import Scores

SCORE = re.compile(r"(-?\d{1,9}) ?- ?(-?\d{1,9})")
DISQUALIFIED = ([-1, 0], [-1, -1], [-1, 1])  # The scores that organisers give for it.
UNFINISHED = ("open", "pending", "underway")

Values = dict[str, Any]


class ChallongeMatch(NamedTuple):
    sheet: Sheet
    number: int
    id: str
    group: int  # 0 in the final stage, or the only one.
    round: int
    order: tuple[int, int]  # No match comes before one that leads to it.
    played_at: datetime | None
    sides: list[str]
    outcome: str  # Empty until it is over.
    sets: list[Scores]
    unrated: str


def read_match(values: Values, recorder: Recorder, number: int) -> ChallongeMatch:
    links = values.get("relationships") or {}
    points = values.get("pointsbyparticipant") or [{}, {}]
    if len(points) > 2:
        raise Refusal(_("Challonge’s matches of more than two sides are not read."))
    sides = [
        as_text(
            values.get(f"player{side}id")
            or _linked(links, f"player{side}")
            or points[side - 1].get("participant_id")
        )
        for side in (1, 2)
    ]
    winner = as_text(values.get("winnerid") or values.get("winners"))
    outcomes = {sides[0]: "side1", sides[1]: "side2", "": "draw", "tie": "draw"}
    state = fold(as_text(values.get("state")))
    if state not in ("complete", *UNFINISHED) and not winner:
        raise Refusal(_("The match has no winner, and no state that Challonge gives."))
    is_over = state not in UNFINISHED and all(sides)
    if is_over and winner not in outcomes:
        raise Refusal(_("The winner is neither of the match’s players."))
    written = as_text(values.get("scorescsv") or values.get("scores"))
    pairs = values.get("scoreinsets") or SCORE.findall(written)
    sets = [(float(one), float(other)) for one, other in pairs]
    is_forfeit = values.get("forfeited") or (len(sets) == 1 and sorted(sets[0]) in DISQUALIFIED)
    stamps = values.get("timestamps") or {}
    times = {key.replace("_", "").lower(): time for key, time in stamps.items()} | values
    time = next(filter(None, map(times.get, ("completedat", "updatedat", "startedat"))), None)
    return ChallongeMatch(
        recorder.sheet,
        number,
        as_label(values["id"]),
        int(values.get("groupid") or _linked(links, "group") or 0),
        int(values.get("round", 1)),
        (int(values.get("suggestedplayorder") or 10**9), number),
        recorder.date(as_text(time)) if time else None,
        sides,
        outcomes[winner] if is_over else "",
        [] if is_forfeit else sets,
        "forfeit" if is_forfeit else "",
    )


def _linked(links: Values, name: str) -> Any:
    return ((links.get(name) or {}).get("data") or {}).get("id")
