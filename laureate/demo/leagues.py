"""The demo's box league, its cup for fixed pairs, and its day of board games at tables."""

import random
from datetime import datetime, timedelta

from desk.games import submit_games
from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft
from ladder.models import Ladder
from laureate.demo import simulation
from laureate.demo.cast import Member
from players.models import Player
from tournaments.actions import create_tournament, enter
from tournaments.leagues.actions import pair_divisions
from tournaments.leagues.dealing import deal, deal_by_rating, divisions_of
from tournaments.leagues.promotion import next_lineup, start_next
from tournaments.leagues.stages import draw_knockout
from tournaments.models import Tournament
from tournaments.round_actions import pair_round
from tournaments.rounds import Schedule
from tournaments.teams.actions import enter_team

TEAM_NAMES = ("Spin Doctors", "Harbour Lights", "", "", "Net Gains", "")


def hold_leagues(members: list[Member], now: datetime) -> None:
    rng = random.Random(4)
    _hold_box_league(rng, members[14:29], now)
    _hold_pairs_cup(rng, members[8:20], simulation.evening(now, 9))
    _hold_tables(rng, members[:1] + members[4:14], simulation.evening(now, 1))


def _players(lineup: list[list[int]]) -> list[list[Player]]:
    return [list(Player.objects.filter(pk__in=ids)) for ids in lineup]


def _waiting(tournament: Tournament, rounds: int) -> list[list[int]]:
    """The entrants on the boards of the first rounds that wait, in all of its divisions."""
    schedules = map(Schedule, divisions_of(tournament) or [tournament])
    waiting = ([round for round in each.rounds if round.waiting][:rounds] for each in schedules)
    return [players for own in waiting for round in own for _board, *players in round.waiting]


def _hold_box_league(rng: random.Random, field: list[Member], now: datetime) -> None:
    """One that is over, and the next one under way."""
    ladder, by_id = Ladder.objects.get(slug="backgammon"), {m.name.player_id: m for m in field}

    def play(event: Tournament, start: datetime, rounds: int) -> None:
        pair_divisions(event, by=None)
        games = [
            simulation.duel(rng, ladder, by_id[one], by_id[other], start + timedelta(hours=5 * n))
            for n, (one, other) in enumerate(_waiting(event, rounds))
        ]
        for game in games:
            game.tournament_id = event.pk
        submit_games(ladder, games, by=None)

    first, second = simulation.evening(now, 38), simulation.evening(now, 10)
    length = timedelta(days=27)
    event = create_tournament(ladder, "Box League", first.date(), first.date() + length, by=None)
    enter(event, [member.name.player for member in field], by=None)
    divisions = _players(deal_by_rating(event, "divisions", 3))
    deal(event, divisions, format="round_robin", movers=1, by=None)
    event.refresh_from_db()
    play(event, first, 5)
    days = second.date(), second.date() + length
    divisions = _players(next_lineup(event, event.movers))
    play(start_next(event, divisions, event.name, *days, event.movers, by=None), second, 3)


def _hold_pairs_cup(rng: random.Random, field: list[Member], start: datetime) -> None:
    """Two groups, and then a knockout."""
    ladder = Ladder.objects.get(slug="table-football")
    pairs = {field[n].name.player_id: field[n : n + 2] for n in range(0, len(field), 2)}
    cup = create_tournament(ladder, "Pairs Cup", start.date(), team_size=2, by=None)
    for pair, name in zip(pairs.values(), TEAM_NAMES, strict=True):
        enter_team(cup, [member.name.player for member in pair], name, by=None)

    def play(tournament: Tournament, at: datetime) -> None:
        games = [
            simulation.doubles_of(rng, [*pairs[one], *pairs[other]], at)
            for one, other in _waiting(tournament, 3)
        ]
        for game in games:
            game.tournament_id = cup.pk
        submit_games(ladder, games, by=None)

    groups = _players(deal_by_rating(cup, "groups", 2))
    deal(cup, groups, kind="groups", format="round_robin", by=None)
    pair_divisions(cup, by=None)
    play(cup, start)
    knockout = draw_knockout(cup, 2, by=None)
    for hours in (1, 2):
        play(knockout, start + timedelta(hours=hours))


def _hold_tables(rng: random.Random, field: list[Member], start: datetime) -> None:
    """Two rounds are played, and the third is seated."""
    ladder, by_id = Ladder.objects.get(slug="board-game"), {m.name.player_id: m for m in field}
    days = start.date(), start.date() + timedelta(days=7)
    day = create_tournament(
        ladder, "Games Week", *days, format="tables", rounds=3, place_points=[5, 3, 2, 1], by=None
    )
    enter(day, [member.name.player for member in field], by=None)
    pair_round(day, 1, to_end=True, by=None)
    games = []
    for n, table in enumerate(_waiting(day, 2)):
        scores = {pk: round(rng.gauss(45 + by_id[pk].skill / 120, 6)) for pk in table}
        seats = [seat_for(by_id[pk].name, score=score) for pk, score in scores.items()]
        games.append(GameDraft(start + timedelta(minutes=20 * n), seats, tournament_id=day.pk))
    submit_games(ladder, games, by=None)
