"""The promise: after any corrections, a ladder equals a fresh one given the corrected results."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest
import time_machine
from django.db import transaction
from hypothesis import Phase, note, settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from core.refusals import Refusal
from desk.games import submit_game, submit_games
from desk.merging import merge_players
from desk.tasks import sweep_honours
from ladder.actions.corrections import correct_game, restore_game, swap_games, void_game
from ladder.actions.names import move_name, remove_name, split_games
from ladder.actions.naming import seat_for
from ladder.actions.players import rename_player, set_ai
from ladder.actions.seasons import add_season, change_season, remove_season
from ladder.actions.settings import change_k, change_settings
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.undoing import undo
from ladder.actions.voiding import void_games_of
from ladder.kinds.drafts import GameDraft
from ladder.models import Change, Ladder, Seat, StaleMark, StartingRating
from ladder.replay import engine, scheduling, season_storage, storage
from ladder.seasons import rankings_for
from players.enrolment import create_player
from players.models import Name, Player
from tests.builders import add_name, assert_fresh, day, make_ladder, work
from tests.desk.corrections.record import numbers, numbers_if_entered_afresh, record, rounded
from tests.desk.honours.by_hand import assert_honours_are_right
from tournaments.editions import add_tournament

# Equal times, and gaps on both sides of the 30 days of movement and the 365 of idleness.
DAYS = [0, 0, 0, 1, 2, 2, 20, 31, 32, 62, 300, 366, 397, 397, 398, 800]
SETTINGS = {
    "word": {"tau": [0.3, 1], "start_rating": [1200], "periods_per_day": [0, 1]},
    "backgammon": {"first_win_rate": [0.5, 0.6], "min_deviation": [200], "usual_length": [5]},
    "teams": {"factor": [8, 40], "start_rating": [1000]},
    "mafia": {"town_win_rate": [0.3], "omon_weight": [1], "victim_weight": [0.2]},
    "placings": {"points_per_score": [0, 15], "drift": [0, 200], "lower_score_wins": [True]},
    "galaxy": {"relative": [False, True], "start_rating": [1, 2]},
}
DISPLAY_SETTINGS = {"established_games": [0, 2], "idle_days": [0, 30, 365]}

# One rule picks among these, with a seed from Hypothesis. As rules of their own, whole kinds would
# be left out of the few examples that there is time for.
STEPS = {
    "enter": 3,
    "edit": 3,
    "redate": 3,
    "void_or_restore": 2,
    "void_all": 0.5,
    "reorder": 2,
    "merge": 2,
    "split": 2,
    "move_or_remove_a_name": 2,
    "rename": 0.5,
    "mark_as_ai_or_not": 0.5,
    "change_the_k": 1.5,
    "change_a_setting": 1.5,
    "set_a_starting_rating": 1.5,
    "add_a_season": 1,
    "change_or_remove_a_season": 2,
    "undo_anything": 2,
    "undo_the_latest_few": 2,
    "equal_a_fresh_ladder": 1,
}
MAIN_KINDS = {
    "game.recorded", "game.corrected", "game.voided", "game.reordered", "player.merged",
    "player.split", "event.k", "ladder.settings", "ladder.starts", "undo",
}  # fmt: skip


def two_player_seats(random, names, kind):
    seats = [seat_for(name, side=side) for side, name in enumerate(names[:2], 1)]
    outcome = random.choice(list(kind.outcomes))
    gammon = "gammon" in kind.fields and outcome != "draw" and random.random() < 0.3
    length = None if gammon or outcome == "draw" else random.choice([None, None, 3, 7])
    return seats, {
        "outcome": outcome,
        "first": random.randrange(3),
        "gammon": gammon,
        "length": length,
    }


def team_seats(random, names, kind):
    seats = [seat_for(name, side=1 + index % 2) for index, name in enumerate(names)]
    return seats, {"outcome": random.choice(list(kind.outcomes))}


def mafia_seats(random, names, kind):
    roles = ["commissar", "mafioso", random.choice(["maniac", "boss"]), "citizen"]
    seats = [seat_for(name, role=role) for name, role in zip(names, roles, strict=False)]
    seats[0].killed_by_maniac = seats[-1].role == "maniac"
    return seats, {"outcome": random.choice(["town", "mafia", "omon1"])}


def conquest_seats(random, names, kind):
    others = [random.choice(["survivor", "eliminated"]), *random.choices(list(kind.parts), k=2)]
    fates = ["winner", *others] if random.random() < 0.9 else [""] * 4
    seats = [
        seat_for(name, fate=fate, population=random.randint(1, 9) if fate else None)
        for name, fate in zip(names, fates, strict=False)
    ]
    return seats, {}


def placings_seats(random, names, kind):
    sides = [1, 2, *random.choices([1, 2, 3, 4], k=2)]
    given = random.choice([["place"], ["score"], ["place", "score"]])
    marks = {side: {name: random.randint(1, 4) for name in given} for side in sides}
    seats = [
        seat_for(name, side=side, **marks[side]) for name, side in zip(names, sides, strict=False)
    ]
    return seats, {"first": random.randrange(3)}


SEATS = {
    "placings": placings_seats,
    "teams": team_seats,
    "mafia": mafia_seats,
    "galaxy": conquest_seats,
}


class Club(RuleBasedStateMachine):
    def __init__(self, preset, done):
        super().__init__()
        self.done, self.history, self.reading = done, [], None
        self.seed = list(SETTINGS).index(preset)
        self.rollback = ExitStack()
        self.rollback.enter_context(transaction.atomic())
        self.rollback.callback(transaction.set_rollback, True)
        self.ladder = make_ladder(preset, established_games=2)
        self.tournament = add_tournament(self.ladder, "Cup", day(0).date(), day(900).date(), k=2)
        self.other = add_tournament(self.ladder, "Plate", day(0).date(), day(800).date())
        for number in range(10):
            player = create_player(f"Player {number}", is_ai=number == 9)
            if number < 6:
                add_name(player, f"Race {number % 3}", Name.Kind.CHARACTER)

    def draft(self, random):
        players = list(Player.objects.current().order_by("pk").prefetch_related("names"))
        # The first few play most, so that they have histories and the rest can be merged.
        first = players[0].pk
        players.sort(key=lambda player: random.expovariate(1 / (player.pk - first + 1)))
        names = [
            random.choice(sorted(player.names.all(), key=lambda name: name.pk))
            for player in players[: random.randint(2, 4)]
        ]
        kind, at = self.ladder.kind, day(random.choice(DAYS))
        seats, details = SEATS.get(self.ladder.preset, two_player_seats)(random, names, kind)
        if self.ladder.formula.looks_back:
            details["started_at"] = at - timedelta(days=random.choice([0, 1, 30, 31, 400]))
            random.choice(seats).joined_at = min(at, day(random.choice(DAYS)))
        if "pick" in kind.fields:
            for seat in seats:
                seat.pick = random.choice(["", "Ryu", "ryu", "Ken"])
        return GameDraft(
            at,
            seats,
            k=random.choice([None] * 6 + [0, 0.5]),
            unrated=random.choice([""] * 10 + ["marked", "forfeit"]),
            tournament_id=random.choice([None, self.tournament.pk, self.other.pk]),
            **details,
        )

    def season(self, random):
        start = random.randrange(len(DAYS))
        return {
            "first_day": day(DAYS[start]).date(),
            "last_day": day(random.choice(DAYS[start : start + 4])).date(),
            "name": f"Season {random.randrange(10**6)}",
            "ranked_by": random.choice(list(rankings_for(self.ladder))),
            "carry": random.choice([0, 0.3, 0.5, 1]),
            "min_games": random.randrange(3),
        }

    def game(self, random):
        return random.choice(list(self.ladder.games.with_seats().order_by("pk")))

    def players(self, random, count=1):
        return random.sample(list(Player.objects.current().order_by("pk")), count)

    def attempt(self, write, *args, **kwargs):
        """A write either happens, or refuses and leaves the record as it was."""
        before = record()
        try:
            write(*args, by=None, **kwargs)
        except Refusal:
            assert record() == before
            return False
        change = Change.objects.latest("pk")
        self.history.append((change, before, record()))
        self.done[change.action] += 1
        return True

    @initialize(seed=st.integers())
    def begin(self, seed):
        random = self.seeded(seed)
        submit_games(self.ladder, [self.draft(random) for _ in range(12)], by=None)
        for first, last in [(0, 20), (31, 300), (366, 398)][: random.randint(0, 3) * 2]:
            days = {"first_day": day(first).date(), "last_day": day(last).date()}
            add_season(self.ladder, **self.season(random) | days, by=None)
        work()

    @rule(seed=st.integers())
    def step(self, seed):
        random = self.seeded(seed)
        (name,) = random.choices(list(STEPS), list(STEPS.values()))
        note(name)
        getattr(self, name)(random)
        # Mostly the worker keeps up, so that one change's mark cannot hide that another lacks one.
        random.choice([work, work, self.worker_takes_a_step])()
        if random.random() < 0.3:  # So that readers find honours stored, and also not yet.
            sweep_honours()

    def seeded(self, seed):
        """Hypothesis likes to repeat a number, which should not repeat a step."""
        self.seed = hash((self.seed, seed))
        return Random(self.seed)

    def enter(self, random):
        self.attempt(submit_game, self.ladder, self.draft(random))

    def edit(self, random):
        self.attempt(correct_game, self.game(random), self.draft(random))

    def redate(self, random):
        game = self.game(random)
        moved = replace(game.as_draft(), played_at=day(random.choice(DAYS)))
        self.attempt(correct_game, game, moved)

    def void_or_restore(self, random):
        game = self.game(random)
        self.attempt(restore_game if game.is_void else void_game, game)

    def void_all(self, random):
        self.attempt(void_games_of, *self.players(random))

    def reorder(self, random):
        game = self.game(random)
        peers = self.ladder.games.filter(played_at=game.played_at).order_by("pk")
        self.attempt(swap_games, game, random.choice(list(peers)))

    def merge(self, random):
        if Player.objects.current().count() > 5:
            any(self.attempt(merge_players, *self.players(random, 2)) for _ in range(3))

    def split(self, random):
        player, other = self.players(random, 2)
        games = list(player.seats.order_by("game").values_list("game", flat=True))
        self.attempt(split_games, player, random.sample(games, min(2, len(games))), other)

    def move_or_remove_a_name(self, random):
        names = Name.objects.filter(player__merged_into=None).exclude(kind=Name.Kind.MAIN)
        for name in random.sample(list(names.order_by("pk")), min(1, len(names))):
            if random.random() < 0.7:
                self.attempt(move_name, name, *self.players(random))
            else:
                self.attempt(remove_name, name)

    def rename(self, random):
        name, qualifier = random.choice(["Ann", "ANN", "Race 1"]), random.choice(["", "Oslo"])
        self.attempt(rename_player, *self.players(random), name, qualifier=qualifier)

    def mark_as_ai_or_not(self, random):
        (player,) = self.players(random)
        self.attempt(set_ai, player, not player.is_ai)

    def change_the_k(self, random):
        self.attempt(change_k, self.tournament, random.choice([0, 0.5, 1, 3]))

    def change_a_setting(self, random):
        choices = SETTINGS[self.ladder.preset] | DISPLAY_SETTINGS
        name = random.choice(list(choices))
        self.attempt(change_settings, self.ladder, {name: random.choice(choices[name])})

    def set_a_starting_rating(self, random):
        player, other = self.players(random, 2)
        rating = self.ladder.formula.start.rating * random.choice([0.8, 1, 1.25])
        start = StartingRating(player=player, rating=rating, games=random.choice([0, 3]))
        self.attempt(set_starting_ratings, self.ladder, [start], remove=[other])

    def add_a_season(self, random):
        for _ in range(3):
            repeat = random.choice([0, 0, 12])
            if self.attempt(add_season, self.ladder, repeat=repeat, **self.season(random)):
                return

    def change_or_remove_a_season(self, random):
        slugs = list(self.ladder.seasons.values_list("slug", flat=True))
        slug, later = random.choice(slugs or ["gone"]), random.random() < 0.3
        if random.random() < 0.3:
            self.attempt(remove_season, self.ladder, slug, later=later)
        else:
            details = dict(random.sample(list(self.season(random).items()), 2))
            self.attempt(change_season, self.ladder, slug, details, later=later)

    def undo_anything(self, random):
        if self.history:
            self.attempt(undo, random.choice(self.history)[0])

    def undo_the_latest_few(self, random):
        """Taken in reverse order, none is refused, and each puts back exactly what there was."""
        for change, before, after in self.history[-random.randint(1, 3) :][::-1]:
            if record() == after and not Change.objects.filter(undoes=change).exists():
                self.history.append((undo(change, by=None), after, record()))
                assert record(since=before) == before
                self.done["undo"] += 1

    def worker_takes_a_step(self):
        """It reads in one step and publishes in another, so that changes can come in between."""
        if self.reading:
            engine.publish(engine.compute(self.reading))
        is_due = StaleMark.objects.exists() and not self.reading
        self.reading = engine.read(self.ladder.pk) if is_due else None

    def equal_a_fresh_ladder(self, random):
        self.compare(day(random.choice(DAYS)))

    @invariant()
    def is_current_unless_marked_stale(self):
        if not StaleMark.objects.exists():
            assert_fresh()
        for seat in Seat.objects.values("player", "name__player", "player__merged_into"):
            assert (seat["player"], seat["player__merged_into"]) == (seat["name__player"], None)

    def compare(self, as_of):
        work()
        assert_fresh()
        assert_honours_are_right(self.ladder)
        ladder = Ladder.objects.get(pk=self.ladder.pk)
        assert rounded(numbers(ladder, as_of)) == rounded(numbers_if_entered_afresh(ladder, as_of))

    def teardown(self):
        with self.rollback:
            self.compare(day(31))


@pytest.mark.django_db
@pytest.mark.parametrize("preset", SETTINGS)
@time_machine.travel(day(1000), tick=False)
def test_after_any_corrections_a_ladder_equals_a_fresh_one(preset, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 3)
    monkeypatch.setattr(season_storage, "CHUNK_PLAYERS", 4)
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 20)
    done = Counter()
    run_state_machine_as_test(
        lambda: Club(preset, done),
        settings=settings(max_examples=4, stateful_step_count=40, phases=[Phase.generate]),
    )
    # Seeds shift with the source's constants, so a kind or two may be missed by chance.
    assert len(MAIN_KINDS - done.keys()) <= 2, "These kinds of change never took effect"
