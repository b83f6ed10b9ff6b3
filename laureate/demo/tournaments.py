"""The demo's tournaments: some finished, one under way and one open for sign-up."""

import random
from datetime import datetime, timedelta

from desk.games import submit_games, submit_round
from ladder.models import Ladder
from ladder.replay.scheduling import catch_up
from laureate.demo import simulation
from laureate.demo.cast import Member
from tournaments.actions import create_tournament, enter
from tournaments.brackets.actions import draw_bracket, planned_rounds, set_lengths
from tournaments.round_actions import pair_round
from tournaments.rounds import Schedule


def hold_tournaments(
    rng: random.Random, members: list[Member], masks: list[Member], now: datetime
) -> None:
    word, backgammon, mafia = (
        Ladder.objects.get(slug=slug) for slug in ("word-english", "backgammon", "mafia")
    )
    regulars = members[:10] + members[14:]

    def hold(
        ladder: Ladder,
        name: str,
        days_ago: int,
        field: list[Member],
        format: str,
        rounds: int,
        k: float,
    ) -> None:
        """One round a day. Today's is paired, but has yet to be played."""
        start = simulation.evening(now, days_ago)
        days = (start.date(), start.date() + timedelta(days=rounds - 1))
        tournament = create_tournament(
            ladder, name, *days, k=k, format=format, rounds=rounds, by=None
        )
        by_id = {member.name.player_id: member for member in field}
        enter(tournament, [member.name.player for member in field], by=None)
        for number in range(1, min(rounds, days_ago + 1) + 1):
            pair_round(tournament, number, by=None)
            if number <= days_ago:
                at = start + timedelta(days=number - 1)
                boards = Schedule(tournament).round(number).waiting
                games = [
                    simulation.duel(rng, ladder, by_id[one], by_id[other], at)
                    for _board, one, other in boards
                ]
                submit_round(tournament, number, games, by=None)

    hold(word, "Spring Open", 290, regulars[:19], "swiss", 5, k=1.5)
    hold(word, "Harbour Masters", 130, regulars[:8], "round_robin", 7, k=2)
    hold(word, "Winter Open", 3, regulars[:16], "swiss", 6, k=1.5)
    hold(backgammon, "Doubling Cube Cup", 60, regulars[4:10], "round_robin", 5, k=1)
    soon = (now + timedelta(days=12)).date()
    create_tournament(
        word, "Newcomers’ Night", soon, k=0.5, format="swiss", rounds=4, signup_open=True, by=None
    )

    start = simulation.evening(now, 45)
    cup = create_tournament(mafia, "Осенний кубок", start.date(), k=1.5, by=None)
    games = [simulation.mafia(rng, masks[:12], start + timedelta(minutes=50 * n)) for n in range(6)]
    for number, game in enumerate(games, 1):
        game.tournament_id, game.round = cup.pk, number
        for seat, bonus in zip(game.seats[number % 3 :: 3], (0.3, 0.5, -0.2), strict=False):
            seat.bonus = bonus
    submit_games(mafia, games, by=None)
    _hold_knockout(
        rng, backgammon, "Knockout Night", members[:2] + members[14:23], simulation.evening(now, 1)
    )


def _hold_knockout(
    rng: random.Random, ladder: Ladder, name: str, field: list[Member], start: datetime
) -> None:
    """Begun on one evening, and to be finished within the week."""
    days = start.date(), start.date() + timedelta(days=7)
    tournament = create_tournament(ladder, name, *days, format="double_knockout", by=None)
    enter(tournament, [member.name.player for member in field], by=None)
    catch_up(ladder.pk)  # The seeding goes by ratings.
    draw_bracket(tournament, by=None)
    *earlier, final, second_final = planned_rounds(tournament)
    set_lengths(tournament, {final.number: 7, second_final.number: 7}, by=None)
    by_id = {member.name.player_id: member for member in field}
    for turn, round in enumerate(earlier[:3]):
        at = start + timedelta(minutes=30 * turn)
        games = [
            simulation.duel(rng, ladder, by_id[one], by_id[other], at)
            for _board, one, other in Schedule(tournament).round(round.number).waiting
        ]
        submit_round(tournament, round.number, games, by=None)
