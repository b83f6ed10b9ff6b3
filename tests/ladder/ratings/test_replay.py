from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from ladder.actions.corrections import correct_game
from ladder.models import HistoryChunk, Seat, Standing
from ladder.ratings.changes import rating_changes
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.receipts import receipt_of
from ladder.replay import comparing, engine, scheduling
from ladder.scopes import Scope
from tests.builders import assert_fresh, board, day, duel, make_ladder, play, ratings, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def ladder(monkeypatch):
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 6)
    ladder = make_ladder()
    for number, (one, other) in enumerate(["AB", "BC", "CD", "DE", "EF"]):
        play(ladder, one, other, at=day(number))
    return ladder


def correct_first_game(ladder):
    return correct_game(ladder.games.oldest_first()[0], duel("A", "B", "side2"), by=None)


def test_a_long_replay_waits_for_the_worker_and_shows_the_old_ladder_until_then(ladder):
    before = ratings(ladder)
    change = correct_first_game(ladder)
    last = ladder.games.newest_first()[0]
    assert (change.is_pending, ratings(ladder), rating_changes([last]), receipt_of(last)) == (
        True,
        before,
        {},
        None,
    )
    work()
    change.refresh_from_db()
    assert ratings(ladder)["F"] != before["F"]
    assert change.moves[str(ladder.pk)]["count"] == 6
    assert_fresh()


def test_a_result_that_arrives_during_a_replay_is_neither_refused_nor_missed(ladder):
    correct_first_game(ladder)
    outcome = engine.compute(engine.read(ladder.pk))
    play(ladder, "F", "G", at=day(9))
    assert engine.publish(outcome)
    assert [mark.since for mark in ladder.stale_marks.all()] == [day(9)]
    work()
    assert "G" in ratings(ladder)
    assert_fresh()


def test_an_overtaken_replay_publishes_nothing(ladder):
    correct_first_game(ladder)
    overtaken = engine.compute(engine.read(ladder.pk))
    work()
    play(ladder, "F", "G", at=day(9))
    assert not engine.publish(overtaken)
    assert_fresh()


@pytest.mark.parametrize(
    "damage",
    [
        lambda: Standing.objects.first().delete(),
        lambda: HistoryChunk.objects.all().delete(),
        lambda: HistoryChunk.objects.order_by("player_id").last().delete(),
        lambda: HistoryChunk.objects.filter(player__name="C").update(meetings=b""),
        lambda: Standing.objects.update(games=99),
        lambda: (
            Seat.objects.filter(name__text="A").update(side=2)
            + Seat.objects.filter(name__text="B", game__played_at=day(0)).update(side=1)
        ),
    ],
)
def test_check_finds_wrong_numbers_and_recalculating_mends_them(ladder, damage, monkeypatch):
    monkeypatch.setattr(comparing, "PLAYERS_AT_ONCE", 2)
    damage()
    for _twice_because_checking_writes_nothing in range(2):
        with pytest.raises(CommandError, match="differs from a fresh replay"):
            call_command("recalculate", "--check")
    call_command("recalculate", "duel", stdout=StringIO())
    call_command("recalculate", "--check", stdout=(output := StringIO()))
    assert output.getvalue() == "duel: every stored number is right\n"


def test_recalculating_leaves_rows_that_are_right_alone(ladder, monkeypatch):
    monkeypatch.setattr(comparing, "PLAYERS_AT_ONCE", 2)
    stamps = set(Standing.objects.values_list("stamp"))
    call_command("recalculate", stdout=StringIO())
    assert set(Standing.objects.values_list("stamp")) == stamps


def test_a_leaderboard_read_within_a_write_that_is_rolled_back_is_forgotten(ladder):
    ladder.refresh_from_db()
    with transaction.atomic():
        play(ladder, "A", "Ghost", at=day(9))
        assert len(Leaderboard(Scope(ladder))) == 7
        transaction.set_rollback(True)
    assert len(Leaderboard(Scope(ladder))) == 6
    play(ladder, "Ghost", "B", at=day(9))
    assert [board(ladder)[name].games for name in ("A", "B", "Ghost")] == [1, 3, 1]


def test_an_unknown_ladder_is_named(ladder):
    with pytest.raises(CommandError, match="no ladder “chess”. There are: duel"):  # noqa: RUF043
        call_command("recalculate", "chess")
