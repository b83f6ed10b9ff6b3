"""One function for each write to a round: pairing it, undoing that, and recording its results."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Game
from ladder.systems.drafts import GameDraft
from ladder.writes.games import check_open, record_games
from ladder.writes.log import changing
from players.models import Player
from players.refusals import Conflict, Refusal
from tournaments.models import BYE_POINTS, MOST_ENTRIES, MOST_ROUNDS, Bye, Pairing, Tournament
from tournaments.pairing.field import Draw, Entrant
from tournaments.pairing.round_robin import cycles_completed, pair_round_robin
from tournaments.pairing.swiss import pair_swiss
from tournaments.rounds import Schedule
from tournaments.writes import add_entries, latest, log

MOST_PAIRED_AHEAD = 40  # Players in a round robin whose rounds can all be paired at once.

Byes = Sequence[tuple[Player, float]]  # Each with its points.


def check_pairable(schedule: Schedule) -> None:
    """Refuses, saying what to do instead, unless the site can pair the next round."""
    tournament = schedule.tournament
    check_open(tournament.ladder)
    if not tournament.is_paired:
        raise Refusal(_("Choose Swiss or round robin in the tournament’s details first."))
    if not schedule.has_rounds_left or schedule.next_number > MOST_ROUNDS:
        raise Refusal(_("That was the last round. To play on, raise the number of rounds."))
    if len(schedule.playing) - schedule.round(schedule.next_number).byes < 2:
        raise Refusal(_("Pairing needs at least two entrants."))
    if len(schedule.playing) > MOST_ENTRIES:
        raise Refusal(_("At most %d players can be paired.") % MOST_ENTRIES)
    if tournament.format == Tournament.Format.SWISS:
        if waiting := schedule.open_round:
            raise Refusal(_("Round %d needs all of its results first.") % waiting.number)
    elif not tournament.rounds and cycles_completed(schedule.entrants()):
        raise Refusal(_("Everyone has met. To play again, set the number of rounds."))


def pair_round(tournament: Tournament, number: int, *, by: Actor, to_end: bool = False) -> Change:
    """Pairs the next round, which must be `number`. `to_end` goes on until everyone has met."""
    with changing(by) as journal:
        tournament = latest(tournament)
        schedule = Schedule(tournament)
        if number != schedule.next_number:
            message = _("Round %(asked)d cannot be paired: the next round is %(next)d.")
            raise Conflict(message % {"asked": number, "next": schedule.next_number})
        check_pairable(schedule)
        if tournament.format == Tournament.Format.SWISS:
            draw = pair_swiss(schedule.seeded_entrants())
            _store(tournament, number, draw, dict.fromkeys(draw.byes, 1))
            last = number
        else:
            last = _pair_round_robin(schedule, to_end)
        return log(journal, "paired", tournament, round=number, last_round=last)


def _pair_round_robin(schedule: Schedule, to_end: bool) -> int:
    """Returns the last round paired."""
    tournament, entrants, number = schedule.tournament, schedule.entrants(), schedule.next_number
    if to_end and len(schedule.playing) > MOST_PAIRED_AHEAD:
        raise Refusal(_("With more than %d players, pair one round at a time.") % MOST_PAIRED_AHEAD)
    cycle = cycles_completed(entrants)
    while True:
        draw = pair_round_robin(entrants)
        _store(tournament, number, draw, _first_byes_score(draw, entrants))
        draw.note_on(entrants)
        for entrant in entrants:
            entrant.is_available = entrant.id not in schedule.table.withdrawn
        is_last = number == (tournament.rounds or MOST_ROUNDS)
        if not to_end or is_last or cycles_completed(entrants) > cycle:
            return number
        number += 1


def _first_byes_score(draw: Draw, entrants: list[Entrant]) -> dict[int, float]:
    """After a change of field some sit out more often than others, which must not pay."""
    return {entrant.id: float(not entrant.byes) for entrant in entrants if entrant.id in draw.byes}


def _store(tournament: Tournament, number: int, draw: Draw, byes: dict[int, float]) -> None:
    taken = set(tournament.pairings.filter(round=number).values_list("board", flat=True))
    free = (board for board in count(1) if board not in taken)
    Pairing.objects.bulk_create(
        Pairing(tournament=tournament, round=number, board=board, first_id=one, second_id=other)
        for (one, other), board in zip(draw.boards, free, strict=False)
    )
    Bye.objects.bulk_create(
        (
            Bye(tournament=tournament, round=number, player_id=player_id, points=points)
            for player_id, points in byes.items()
        ),
        ignore_conflicts=True,  # A bye that was given ahead stands.
    )


def set_pairings(
    tournament: Tournament,
    number: int,
    boards: Sequence[tuple[Player, Player]],
    byes: Byes = (),
    *,
    by: Actor,
) -> Change:
    """Replaces a round's byes, and those of its pairings that have no result."""
    with changing(by) as journal:
        tournament = latest(tournament)
        check_open(tournament.ladder)
        schedule = Schedule(tournament)
        if boards and not tournament.ladder.system.two_player:
            raise Refusal(_("Only tournaments on two-player ladders can be paired."))
        last = min(schedule.next_number, MOST_ROUNDS)
        if not 1 <= number <= last:
            raise Refusal(_("Only rounds 1 to %d can be paired so far.") % last)
        _place(schedule, number, [player for board in boards for player in board], byes)

        seated = schedule.table.results.seated
        pairings = tournament.pairings.filter(round=number)
        played = [
            pairing.pk
            for pairing in pairings
            if {(number, pairing.first_id), (number, pairing.second_id)} <= seated
        ]
        pairings.exclude(pk__in=played).delete()
        tournament.byes.filter(round=number).delete()
        draw = Draw([(first.pk, second.pk) for first, second in boards], [])
        _store(tournament, number, draw, {player.pk: points for player, points in byes})
        return log(journal, "pairings_changed", tournament, round=number)


def _place(schedule: Schedule, number: int, paired: list[Player], byes: Byes) -> None:
    """Checks that these players are free in that round, and enters any who are new."""
    if any(points not in BYE_POINTS for _player, points in byes):
        raise Refusal(_("A bye is worth a point, half a point or nothing."))
    players, seen = [*paired, *(player for player, _points in byes)], set()
    for player in players:
        where = {"player": player, "round": number}
        if player in seen:
            raise Refusal(_("%(player)s is in round %(round)d twice.") % where)
        if (number, player.pk) in schedule.table.results.seated:
            raise Conflict(_("%(player)s already has a game in round %(round)d.") % where)
        seen.add(player)
    add_entries(schedule.tournament, (p for p in players if p.pk not in schedule.table.withdrawn))


def unpair_round(tournament: Tournament, number: int, *, by: Actor) -> Change:
    """Removes the pairings and byes of a round and of all after it, if none has a result."""
    with changing(by) as journal:
        tournament = latest(tournament)
        if played := tournament.games.filter(is_void=False, round__gte=number).first():
            message = _("Round %d has results. Void them first, or change its pairings by hand.")
            raise Conflict(message % played.round)
        if not tournament.pairings.filter(round=number).exists():
            raise Conflict(_("Round %d is not paired.") % number)
        tournament.pairings.filter(round__gte=number).delete()
        tournament.byes.filter(round__gte=number).delete()
        return log(journal, "unpaired", tournament, round=number)


def record_round(
    tournament: Tournament, number: int, drafts: Sequence[GameDraft], byes: Byes = (), *, by: Actor
) -> list[Game]:
    """Stores all of these games and byes, or none."""
    with changing(by) as journal:
        tournament = latest(tournament)
        placed = [replace(draft, event_id=tournament.pk, round=number) for draft in drafts]
        games = record_games(tournament.ladder, placed, by=by)
        if byes:
            _place(Schedule(tournament), number, [], byes)
            players = [player for player, _points in byes]
            tournament.byes.filter(round=number, player__in=players).delete()
            _store(tournament, number, Draw([], []), {p.pk: points for p, points in byes})
            log(journal, "byes", tournament, *players, round=number)
    return games
