"""Simulated games for each kind of ladder."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta

from ladder.actions.naming import seat_for
from ladder.kinds.conquest import hand_over
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.kinds.matches import MatchRules, Scores, written_sets
from ladder.models import Ladder
from laureate.demo.cast import Member, beats

KEY_ROLES = ["boss", "mafioso", "commissar", "doctor", "maniac", "mafioso", "sergeant"]
NOTES = [
    "Decided by the last roll.",
    "Played on the ferry.",
    "Saved by a double six.",
]
FACTIONS = ["Merchants", "Pirates", "Shipwrights", "Smugglers", "Navy", "Fishers"]


def evening(now: datetime, days_ago: int, hour: int = 17) -> datetime:
    return (now - timedelta(days=days_ago)).replace(hour=hour, minute=0, second=0, microsecond=0)


def evenings(rng: random.Random, now: datetime, days: int, count: int) -> list[datetime]:
    """Times on the evenings of the last `days`, oldest first."""
    last = evening(now, 1)
    return sorted(
        last - timedelta(days=rng.randrange(days), minutes=-rng.randrange(300))
        for _ in range(count)
    )


def even_pair(rng: random.Random, members: list[Member]) -> tuple[Member, Member]:
    one, *others = rng.choices(members, [member.keenness for member in members], k=4)
    rivals = [other for other in others if other is not one]
    if not rivals:
        return even_pair(rng, members)
    return one, min(rivals, key=lambda other: abs(other.skill - one.skill))


def duel(rng: random.Random, ladder: Ladder, one: Member, other: Member, at: datetime) -> GameDraft:
    fields, won = ladder.kind.fields, beats(rng, one.skill - other.skill + 14)
    seats = [seat_for(one.name, side=1), seat_for(other.name, side=2)]
    game = GameDraft(at, seats, "side1" if won else "side2", first=1)
    game.gammon = "gammon" in fields and rng.random() < 0.2
    if "brilliancy" in fields:
        losing_score, margin = rng.randint(290, 410), int(rng.expovariate(1 / 55))
        game.outcome = game.outcome if margin else "draw"
        for seat, member, has_won in zip(game.seats, (one, other), (won, not won), strict=True):
            seat.score = losing_score + margin * has_won
            seat.brilliancy = round(min(max(rng.gauss(66 + member.skill / 45, 6), 20), 99), 1)
    return game


def backgammon_matches(members: list[Member], now: datetime) -> list[GameDraft]:
    """Matches to 3, 5 or 7 points with their single games, and a note on a few."""
    rng, matches = random.Random(7), []
    for number, at in enumerate(evenings(rng, now, 60, 40), 1):
        one, other = even_pair(rng, members)
        length, games = rng.choice([3, 5, 7]), list[Scores]()
        while max(MatchRules(in_points=True).tally(games)) < length:
            points = rng.choice([1, 1, 1, 2, 2, 4])
            games.append((points, 0) if beats(rng, one.skill - other.skill) else (0, points))
        seats = [seat_for(one.name, side=1), seat_for(other.name, side=2)]
        note = "" if number % 10 else NOTES[number % len(NOTES)]
        matches.append(GameDraft(at, seats, length=length, sets=written_sets(games), note=note))
    return matches


def doubles(rng: random.Random, members: list[Member], at: datetime) -> GameDraft:
    return doubles_of(rng, rng.sample(members, 4), at)


def doubles_of(rng: random.Random, four: list[Member], at: datetime) -> GameDraft:
    won = beats(rng, (four[0].skill + four[1].skill - four[2].skill - four[3].skill) / 4)
    scores = [10, rng.randint(2, 9)][:: 1 if won else -1]
    seats = [seat_for(m.name, side=1 + i // 2, score=scores[i // 2]) for i, m in enumerate(four)]
    return GameDraft(at, seats, "side1" if won else "side2")


def board_game(rng: random.Random, members: list[Member], at: datetime) -> GameDraft:
    """Three to five players, or now and then three pairs. Equal scores share a place."""
    team_size, sides = (2, 3) if rng.random() < 0.15 else (1, rng.choice([3, 4, 4, 5]))
    table = rng.sample(members, team_size * sides)
    seats: list[SeatDraft] = []
    for side, faction in enumerate(rng.sample(FACTIONS, sides), 1):
        team = table[side - 1 :: sides]
        skill = sum(member.skill for member in team) / team_size
        score = round(rng.gauss(45 + skill / 120 - FACTIONS.index(faction), 6))
        seats += (seat_for(m.name, side=side, score=score, pick=faction) for m in team)
    return GameDraft(at, seats)


def mafia(rng: random.Random, members: list[Member], at: datetime) -> GameDraft:
    table = rng.sample(members, rng.randint(8, 11))
    roles = KEY_ROLES[: len(table) - 4]
    roles += ["citizen"] * (len(table) - len(roles))
    seats = [seat_for(member.name, role=role) for member, role in zip(table, roles, strict=True)]
    if "maniac" in roles:
        for victim in rng.sample(seats, 2):
            victim.killed_by_maniac = victim.role != "maniac"
    town_skill = sum(member.skill for member in table[2:]) / (len(table) - 2)
    winner = "town" if beats(rng, town_skill - (table[0].skill + table[1].skill) / 2) else "mafia"
    outcome = rng.choice(["omon1", "omon2"]) if rng.random() < 0.1 else winner
    return GameDraft(at, seats, outcome)


def conquests(
    rng: random.Random, members: list[Member], now: datetime, count: int
) -> Iterator[GameDraft]:
    """Games of two to three months that overlap. The last few are still being played."""
    for number in range(count):
        started_at = evening(now, 20 * (count - number), hour=18)
        ended_at = started_at + timedelta(days=rng.randint(55, 90))
        stand_in, *field = rng.sample(members, rng.randint(9, 15))
        field.sort(key=lambda member: -rng.gauss(member.skill, 300))
        seats = [seat_for(member.name) for member in field]
        game = GameDraft(started_at, seats, started_at=started_at)
        if number % 4 == 0:
            turn = rng.choice([8, 31])
            newcomer = seat_for(stand_in.name, joined_at=started_at + timedelta(days=turn))
            hand_over(game, len(field) - 2, newcomer, turn, now)
        if ended_at < now:
            game.played_at, winners = ended_at, rng.randint(1, 3)
            fates = iter(["winner"] * winners + ["survivor"] * 2)
            for seat in game.seats:
                seat.fate = next(fates, "eliminated")
                sizes = {"winner": rng.randint(9000, 35000), "survivor": rng.randint(400, 6000)}
                seat.population = sizes.get(seat.fate, 0)
        yield game
