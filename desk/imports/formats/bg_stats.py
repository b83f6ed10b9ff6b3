"""What the app BG Stats exports: every play of every board game, or a few shared plays."""

import re
from collections import Counter, defaultdict
from math import prod
from typing import Any

from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import Question
from desk.imports.cells.values import quoted
from desk.imports.findings import PassedOver
from desk.imports.formats.documents import Format
from desk.imports.formats.json_files import as_written_by, mentions
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.records import as_label, as_text, load
from desk.imports.readers.sheets import Sheet, Source
from ladder.kinds.base import outcome_of
from ladder.kinds.drafts import MOST_SEATS
from ladder.kinds.fields import PICK
from ladder.kinds.placings import ranked
from players.spelling import name_key

NAME = "BG Stats"
KEYS = re.compile(rb'"gameRefId"')
NUMBER = r"\d{1,12}(?:\.\d{1,6})?"
SUM = re.compile(rf"[-+]?{NUMBER}(?:[-+*/]-?{NUMBER}){{0,200}}")
TERM = re.compile(rf"([-+]*)({NUMBER})((?:[*/]-?{NUMBER})*)")

Values = dict[str, Any]


def fits(source: Source) -> bool:
    return mentions(source, KEYS)


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    export = load(sheets[0])
    with as_written_by(NAME):
        players = {player["id"]: player for player in export["players"]}
        games = {game["id"]: game for game in export["games"]}
        plays = [(play, games[play["gameRefId"]]) for play in export["plays"]]
        wanted = _chosen([as_label(game["name"]) for _play, game in plays], recorder.answers.game)
    for number, (play, game) in enumerate(plays, 1):
        with recorder.at(number), as_written_by(NAME):
            title = f"{as_label(game['name']):.60}, {as_label(play.get('playDate')):.10}"
            if reason := _why_not(play, game, wanted):
                raise PassedOver(findings.PASSED, f"{title}: {reason}")
            _record(recorder, play, game, players, title)


def _chosen(titles: list[str], answer: str) -> str:
    counts = Counter(titles)
    named = [title for title in counts if not answer or name_key(title) == name_key(answer)]
    if len(named) == 1 or not counts:
        return "".join(named)
    choices = {
        title: ngettext("%(game)s, %(count)d play", "%(game)s, %(count)d plays", count)
        % {"game": title, "count": count}
        for title, count in counts.most_common()
    }
    raise Question(_("Which of the file’s games is this ladder for?"), "game", choices)


def _why_not(play: Values, game: Values, wanted: str) -> str:
    if game.get("cooperative"):
        return _("The game is co-operative.")
    if as_label(game["name"]) != wanted:
        return _("It is another game.")
    if play.get("ignored"):
        return _("The play is ignored in statistics.")
    return _("The play is not finished.") if play.get("incomplete") else ""


def _record(recorder: Recorder, play: Values, game: Values, players: Values, title: str) -> None:
    entries = play.get("playerScores") or []
    named = [each for each in entries if not players[each["playerRefId"]].get("isAnonymous")]
    teams: dict[object, list[Values]] = defaultdict(list)
    for index, entry in enumerate(named):
        team = as_text(entry.get("team")) if play.get("usesTeams") else ""
        teams[team or index].append(entry)
    sides = dict(enumerate(teams.values(), 1))
    if len(sides) < 2:
        raise PassedOver(findings.PASSED, f"{title}: {_('No two named players were opponents.')}")
    # If only an anonymous player has a result, the others would seem to have drawn.
    if not any(each.get("winner") or _rank(each) or _score(each) for each in named):
        raise PassedOver(findings.PASSED, f"{title}: {_('The result is missing.')}")
    if len(named) < len(entries):
        text = _("Anonymous players are left out of the game.")
        recorder.note(findings.ODD, recorder.line, f"{title}: {text}")

    if len(sides) > MOST_SEATS:
        raise Refusal(
            ngettext(
                "A game needs from 2 to %d player.",
                "A game needs from 2 to %d players.",
                MOST_SEATS,
            )
            % MOST_SEATS
        )
    places, kind = _places(sides, game.get("highestWins", True)), recorder.kind
    if not kind.has_places and len(sides) > 2:
        raise Refusal(_("This play has more than two sides, so it needs a ladder with places."))
    seats = [
        recorder.seat(
            as_text(players[entry["playerRefId"]]["name"]),
            side,
            score=_score(entry),
            place=places[side] if kind.has_places else None,
            pick=as_label(entry.get("role"))[: PICK.longest],
        )
        for side, members in sides.items()
        for entry in members
    ]
    starters = [side for side in sides if any(each.get("startPlayer") for each in sides[side])]
    recorder.game(
        recorder.date(written) if (written := as_text(play.get("playDate"))) else None,
        seats,
        "finished" if kind.has_places else outcome_of([-places[1], -places[2]]),
        first=starters[0] if len(starters) == 1 else 0,
        external_id=as_label(play.get("uuid")).lower(),
    )


def _places(sides: dict[int, list[Values]], highest_wins: bool) -> dict[int, int]:
    """Winners come first, however they were chosen. Ranks order the rest, or else scores."""
    ranks = {side: max(map(_rank, members)) for side, members in sides.items()}
    scores = {side: [s for e in sides[side] if (s := _score(e)) is not None] for side in sides}
    sign, last = -1 if highest_wins else 1, float("inf")
    marks = {}
    for side, members in sides.items():
        has_won = any(each.get("winner") for each in members)
        by_score = sign * sum(scores[side]) if scores[side] else last
        after = (ranks[side] or last) if any(ranks.values()) else by_score
        marks[side] = (0, 0.0) if has_won else (1, after)
    order = sorted(marks.values())
    return ranked({side: order.index(mark) for side, mark in marks.items()})


def _rank(entry: Values) -> int:
    return int(entry.get("rank") or 0)


def _score(entry: Values) -> float | None:
    """The app keeps a score as it was typed, such as 4+5*2."""
    if not (written := as_text(entry.get("score"))):
        return None
    text = written.translate(str.maketrans("x×÷−,", "**/-.", " "))
    if not SUM.fullmatch(text):
        raise Refusal(_("%s is not a number.") % quoted(written))
    return sum(
        (-1) ** signs.count("-") * float(number) * prod(_factors(rest))
        for signs, number, rest in TERM.findall(text)
    )


def _factors(text: str) -> list[float]:
    steps = re.findall(r"([*/])([^*/]+)", text)
    return [float(number) ** (1 if sign == "*" else -1) for sign, number in steps]


FORMAT = Format(NAME, fits, read)
