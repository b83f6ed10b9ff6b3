"""Seeded leagues with uneven activity, as arrays and as rows in the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from core.arrays import Floats, Ints
from core.locks import write_lock
from ladder.actions.ladders import create_ladder
from ladder.actions.storing import store_games
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.models import Ladder
from players.models import Name, Player
from tournaments.editions import add_tournament

YEARS = 5
GAMES_AT_A_TIME = 20_000
TOURNAMENT_GAMES, TOURNAMENT_EVERY = 100, 2000
MAFIA_ROLES = ["boss", "mafioso", "mafioso", "commissar", "doctor", "maniac", *["citizen"] * 4]
FATES = [*["winner"] * 2, *["survivor"] * 4, *["eliminated"] * 14]
SEATS = {"duel": 2, "mafia": len(MAFIA_ROLES), "galaxy": len(FATES), "placings": 4}


@dataclass
class League:
    preset: str
    players: int
    lineups: Ints  # A row of player numbers for each game.
    scores: Floats  # For the first seat's side.
    seconds: Ints  # Before the league's end, falling.

    @classmethod
    def simulate(cls, preset: str, games: int, players: int, seed: int) -> "League":
        rng = np.random.default_rng(seed)
        # At a million games the busiest player has about 20,000, and the median one about 40.
        activity = 1 / (np.arange(players) + 10) ** 0.93
        lineups = np.zeros((games, SEATS[preset]), np.int64)
        for seat in range(SEATS[preset]):
            redraw = np.arange(games)
            while len(redraw):
                lineups[redraw, seat] = rng.choice(
                    players, len(redraw), p=activity / activity.sum()
                )
                redraw = redraw[(lineups[redraw, :seat] == lineups[redraw, seat, None]).any(axis=1)]
        skill = rng.normal(0, 200, players)
        chance = 1 / (1 + 10 ** ((skill[lineups[:, 1]] - skill[lineups[:, 0]]) / 400))
        scores = np.where(rng.random(games) < 0.05, 0.5, rng.random(games) < chance)
        seconds = np.sort(rng.integers(0, YEARS * 365 * 86400, games))[::-1]
        return cls(preset, players, lineups, scores, seconds)

    def drafts(self, names: list[Name], start: int, stop: int) -> Iterator[GameDraft]:
        end = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        columns = (self.lineups, self.scores, self.seconds)
        for lineup, score, seconds in zip(
            *(column[start:stop].tolist() for column in columns), strict=True
        ):
            seats = [SeatDraft(names[number].player_id, names[number].pk) for number in lineup]
            game = GameDraft(end - timedelta(seconds=seconds), seats)
            if self.preset == "duel":
                seats[0].side, seats[1].side, game.first = 1, 2, 1
                game.outcome = {1: "side1", 0: "side2", 0.5: "draw"}[score]
            elif self.preset == "mafia":
                game.outcome = {1: "mafia", 0: "town", 0.5: "omon2"}[score]
                for seat, role in zip(seats, MAFIA_ROLES, strict=True):
                    seat.role = role
                seats[seconds % 5].killed_by_maniac = True
            elif self.preset == "placings":
                for number, seat in enumerate(seats):
                    seat.score = (seconds >> 2 * number) % 16 + (number == 0) * 8 * score
            else:
                game.started_at = game.played_at - timedelta(days=60)
                for seat, fate in zip(seats, FATES, strict=True):
                    seat.fate, seat.population = (
                        fate,
                        {"winner": 20_000, "survivor": 900}.get(fate, 0),
                    )
            yield game

    def store(self) -> Ladder:
        """Writes the games, and leaves them unrated. Player number n has the slug `player-n`."""
        ladder = create_ladder(self.preset, self.preset, by=None)
        names, kind = enrol(self.players), ladder.kind
        for start in range(0, len(self.scores), GAMES_AT_A_TIME):
            games = list(self.drafts(names, start, start + GAMES_AT_A_TIME))
            with write_lock():
                for game in games:
                    kind.check(game)
                for first in range(0, len(games), TOURNAMENT_EVERY):
                    held = games[first : first + TOURNAMENT_GAMES]
                    days = (held[0].played_at.date(), held[-1].played_at.date())
                    tournament = add_tournament(
                        ladder, f"{self.preset} open {start + first}", *days, k=1.5
                    )
                    for game in held:
                        game.tournament_id = tournament.pk
                store_games(ladder, games)
        return ladder


def enrol(count: int) -> list[Name]:
    if not Player.objects.exists():
        players = Player.objects.bulk_create(
            Player(name=f"Player {n}", key=f"player {n}", slug=f"player-{n}") for n in range(count)
        )
        Name.objects.bulk_create(Name.spelled(p.name, p, Name.Kind.MAIN) for p in players)
    return list(Name.objects.order_by("pk")[:count])
