"""Drawing a bracket, taking the draw back, and giving its rounds their match lengths."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.actions.games import check_open
from ladder.events.base import Difference, plain
from ladder.events.journal import changing
from ladder.kinds.matches import LENGTH
from ladder.models import Actor, Change
from players.models import Player
from tournaments.actions import latest_tournament, log
from tournaments.brackets.naming import name_rounds
from tournaments.brackets.reading import seeds_of
from tournaments.brackets.seeding import (
    Seeding,
    check_field_size,
    seed_field,
    seeds_as_json,
    store_seeds,
)
from tournaments.events import TournamentEvent, stored_tournament
from tournaments.models import Tournament
from tournaments.rounds import Schedule


class BracketDrawn(TournamentEvent):
    action = "tournament.seeded"
    title = gettext_noop("Drew the bracket of %(tournament)s")
    before: list[list[int]]  # Each is a seed and its player.
    after: list[list[int]]

    def undo(self, by: Actor, reason: str) -> Change:
        tournament = stored_tournament(self.tournament)
        if seeds_as_json(seeds_of(tournament)) != self.after:
            raise Conflict(_("The seeding has changed since. Undo the later change first."))
        entered = set(tournament.entries.values_list("player", flat=True))
        before = {pair[0]: pair[1] for pair in self.before}
        playing = set(Schedule(tournament).playing)
        if before and not playing <= set(before.values()) <= entered:
            raise Conflict(_("The entrants have changed since. Draw the bracket again instead."))
        return _reseed(tournament, before, by, reason)


class DrawTakenBack(BracketDrawn):
    action = "tournament.unseeded"
    title = gettext_noop("Took back the draw of %(tournament)s")


def draw_bracket(
    tournament: Tournament,
    seeds: Sequence[Player | None] = (),
    seeding: str = Seeding.RATING,
    *,
    by: Actor,
) -> Change:
    """Draws it, or draws it again. `seeds` come first, and the other entrants by `seeding`."""
    with changing(by):
        schedule = Schedule(tournament := latest_tournament(tournament))
        check_open(tournament.ladder)
        check_field_size(len(schedule.playing))
        return _reseed(tournament, seed_field(schedule, seeds, seeding), by)


def take_back_draw(tournament: Tournament, *, by: Actor) -> Change:
    with changing(by):
        if not seeds_of(tournament := latest_tournament(tournament)):
            raise Conflict(_("The bracket has not been drawn."))
        return _reseed(tournament, {}, by)


def _reseed(tournament: Tournament, seeds: dict[int, int], by: Actor, reason: str = "") -> Change:
    with changing(by, reason) as journal:
        _check_has_bracket(tournament)
        before = seeds_as_json(seeds_of(tournament))
        store_seeds(tournament, seeds)
        event = BracketDrawn if seeds else DrawTakenBack
        return log(journal, event, tournament, before=before, after=seeds_as_json(seeds))


def _check_has_bracket(tournament: Tournament) -> None:
    if not tournament.rules.has_bracket:
        raise Refusal(_("Only a knockout has a bracket."))


class PlannedRound(NamedTuple):
    number: int
    name: str
    key: str
    length: int | None


def planned_rounds(tournament: Tournament) -> list[PlannedRound]:
    """The bracket's rounds. Until it is drawn, those that its entrants so far would play."""
    size = tournament.entries.filter(is_withdrawn=False).count() // (tournament.team_size or 1)
    seeds = seeds_of(tournament) or {seed: seed for seed in range(1, max(size, 2) + 1)}
    layout = tournament.rules.layout(tournament, max(seeds))
    names = name_rounds(layout, seeds)
    return [
        PlannedRound(plan.number, names[plan.number], plan.key, tournament.lengths.get(plan.key))
        for plan in layout
        if plan.number in names
    ]


class LengthsSet(TournamentEvent):
    action = "tournament.lengths"
    title = gettext_noop("Set the match lengths of %(tournament)s")
    before: dict[str, int]
    after: dict[str, int]

    def differences(self) -> Iterable[Difference]:
        tournament = Tournament.objects.with_brackets().filter(pk=self.tournament).first()
        for round in planned_rounds(tournament) if tournament else ():
            if (old := self.before.get(round.key)) != (new := self.after.get(round.key)):
                yield Difference(round.name, plain(old), plain(new))

    def undo(self, by: Actor, reason: str) -> Change:
        tournament = stored_tournament(self.tournament)
        if tournament.lengths != self.after:
            raise Conflict(_("The match lengths have changed since. Undo the later change first."))
        return _store_lengths(tournament, self.before, by, reason)


def set_lengths(tournament: Tournament, lengths: Mapping[int, int | None], *, by: Actor) -> None:
    """By round number. Other rounds keep theirs, and so do games that have been played."""
    with changing(by):
        _check_has_bracket(tournament := latest_tournament(tournament))
        keys = {round.number: round.key for round in planned_rounds(tournament)}
        wanted: dict[str, Any] = dict(tournament.lengths)
        for number, length in lengths.items():
            if number not in keys:
                raise Refusal(_("The bracket has no round %d.") % number)
            if length is not None and (problem := LENGTH.problem_with(length)):
                raise Refusal(problem, "length")
            wanted[keys[number]] = length
        if (wanted := {key: each for key, each in wanted.items() if each}) != tournament.lengths:
            _store_lengths(tournament, wanted, by)


def _store_lengths(
    tournament: Tournament, lengths: dict[str, int], by: Actor, reason: str = ""
) -> Change:
    with changing(by, reason) as journal:
        before, tournament.lengths = tournament.lengths, lengths
        tournament.save(update_fields=["lengths"])
        return log(journal, LengthsSet, tournament, before=before, after=lengths)
