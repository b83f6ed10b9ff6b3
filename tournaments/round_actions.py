"""Pairing a round, by its format or by hand, and taking that back."""

from collections.abc import Sequence
from itertools import chain

from django.utils.translation import gettext as _, ngettext

from core.refusals import Conflict, Refusal
from ladder.actions.games import check_open
from ladder.events.journal import changing
from ladder.models import Actor, Change
from players.models import Player
from tournaments.actions import add_entries_with_event, latest_tournament, log
from tournaments.brackets.actions import draw_bracket, take_back_draw
from tournaments.drawing import clear_rounds, draw_rounds, store_draw
from tournaments.events import BoardsChanged, ByesGiven, RoundPaired, RoundUnpaired
from tournaments.formats.base import Draw
from tournaments.models import BYE_POINTS, MOST_ENTRIES, MOST_ROUNDS, Tournament
from tournaments.rounds import Schedule
from tournaments.teams import captain_for

Byes = Sequence[tuple[Player, float]]  # Each with its points.


def check_pairable(schedule: Schedule) -> None:
    """Refuses, saying what to do instead, unless the site can pair the next round."""
    tournament = schedule.tournament
    check_open(tournament.ladder)
    if not tournament.rules.is_paired:
        raise Refusal(_("Choose how the tournament is paired in its details first."))
    if not schedule.has_rounds_left or schedule.next_number > MOST_ROUNDS:
        raise Refusal(_("That was the last round. To play on, raise the number of rounds."))
    if len(schedule.playing) - schedule.round(schedule.next_number).byes < 2:
        raise Refusal(_("Pairing needs at least two entrants."))
    if len(schedule.playing) > MOST_ENTRIES:
        raise Refusal(
            ngettext(
                "At most %d player can be paired.",
                "At most %d players can be paired.",
                MOST_ENTRIES,
            )
            % MOST_ENTRIES
        )
    if obstacle := tournament.rules.obstacle(schedule):
        raise Refusal(obstacle)


def pair_round(tournament: Tournament, number: int, *, by: Actor, to_end: bool = False) -> Change:
    """Pairs the next round, which must be `number`. `to_end` goes on as far as the format can."""
    with changing(by) as journal:
        tournament = latest_tournament(tournament)
        schedule = Schedule(tournament)
        if number != schedule.next_number:
            message = _("Round %(asked)d cannot be paired: the next round is %(next)d.")
            raise Conflict(message % {"asked": number, "next": schedule.next_number})
        check_pairable(schedule)
        if tournament.rules.has_bracket:
            return draw_bracket(tournament, by=by)
        last = draw_rounds(schedule, to_end=to_end)
        return log(journal, RoundPaired, tournament, round=number, last_round=last)


def set_boards(
    tournament: Tournament,
    number: int,
    boards: Sequence[tuple[Player, Player]],
    byes: Byes = (),
    *,
    by: Actor,
) -> Change:
    """Replaces a round's byes, and those of its pairings that have no result."""
    with changing(by) as journal:
        tournament = latest_tournament(tournament)
        check_open(tournament.ladder)
        schedule = Schedule(tournament)
        if boards and not tournament.is_head_to_head:
            raise Refusal(_("Only tournaments on two-player ladders can be paired."))
        boards = [(captain_for(tournament, a), captain_for(tournament, b)) for a, b in boards]
        byes = [(captain_for(tournament, player), points) for player, points in byes]
        last = min(schedule.next_number, MOST_ROUNDS)
        if not 1 <= number <= last:
            raise Refusal(_("Only rounds 1 to %d can be paired so far.") % last)
        _place(schedule, number, [player for board in boards for player in board], byes)

        seated = schedule.table.results.seated
        placed = {player.pk for player in [*chain(*boards), *dict(byes)]}
        voided = [row[0] for row in schedule.round(number).voided if placed.isdisjoint(row[1:])]
        stored = tournament.boards.filter(round=number)
        played = [
            board.pk
            for board in stored
            if {(number, board.first_id), (number, board.second_id)} <= seated
        ]
        excused = _excused(tournament, number, byes, is_paired=bool(boards or played or voided))
        stored.exclude(pk__in=played).exclude(number__in=voided).delete()
        tournament.byes.filter(round=number).delete()
        pairs = [(first.pk, second.pk) for first, second in boards]
        draw = Draw(pairs, {player.pk: points for player, points in byes})
        store_draw(tournament, number, draw, excused)
        return log(journal, BoardsChanged, tournament, round=number)


def _excused(tournament: Tournament, number: int, byes: Byes, *, is_paired: bool) -> set[int]:
    """Who was let off the round, as against left over by its pairing, which scores in full."""
    earlier = tournament.byes.filter(round=number, is_excused=True).values_list("player", flat=True)
    full = tournament.rules.bye_worth(1)
    return {*earlier, *(player.pk for player, points in byes if points < full or not is_paired)}


def _place(schedule: Schedule, number: int, paired: list[Player], byes: Byes) -> None:
    """Checks that these players are free in that round, and enters any who are new."""
    if obstacle := schedule.tournament.rules.obstacle_to_hand_pairing():
        raise Refusal(obstacle)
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
    playing = (player for player in players if player.pk not in schedule.table.withdrawn)
    add_entries_with_event(schedule.tournament, playing)


def unpair_round(tournament: Tournament, number: int, *, by: Actor) -> Change:
    """Removes the pairings of a round and of all after it, if none has a result."""
    with changing(by) as journal:
        tournament = latest_tournament(tournament)
        if tournament.rules.has_bracket:
            if number != 1:
                raise Refusal(_("A bracket’s draw is taken back as a whole, from round 1."))
            return take_back_draw(tournament, by=by)
        if played := tournament.games.filter(is_void=False, round__gte=number).first():
            message = _("Round %d has results. Void them first, or change its pairings by hand.")
            raise Conflict(message % played.round)
        if not tournament.boards.filter(round=number).exists():
            raise Conflict(_("Round %d is not paired.") % number)
        clear_rounds(tournament, number)
        return log(journal, RoundUnpaired, tournament, round=number)


def give_byes(tournament: Tournament, number: int, byes: Byes, *, by: Actor) -> Change:
    with changing(by) as journal:
        check_open(tournament.ladder)
        byes = [(captain_for(tournament, player), points) for player, points in byes]
        _place(Schedule(tournament), number, [], byes)
        players = [player for player, _points in byes]
        tournament.byes.filter(round=number, player__in=players).delete()
        draw = Draw([], {player.pk: points for player, points in byes})
        store_draw(tournament, number, draw, excused=draw.byes)
        return log(journal, ByesGiven, tournament, *players, round=number)
