"""Making games of those who wait.

Games are worked out before the write lock is taken, and stored only if their players still wait.
"""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import OuterRef
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.bulk import id_list
from core.locks import snapshot, write_lock
from ladder.events.journal import changing
from ladder.models import Ladder
from ladder.ratings.leaderboards import strengths
from matchmaking.events import Paired
from matchmaking.grouping import Sides, even_sides, group_off
from matchmaking.models import Match, QueueEntry, ReportedSeat
from matchmaking.odds import joint_strength
from matchmaking.pace import GamesGoing, time_to_play
from matchmaking.shapes import shape_of
from matchmaking.windows import Seeker, pair_off, window_after

GAMES_PER_WRITE = 500
Friends = dict[int, int | None]  # With whom each waiting player has joined.


def pair_queue(ladder: Ladder) -> None:
    """Makes every pairing that the windows now allow."""
    while True:
        friends, games = _plan(ladder)
        chunks = (games[i : i + GAMES_PER_WRITE] for i in range(0, len(games), GAMES_PER_WRITE))
        # Another worker may have got there first, in which case the rest choose again.
        if all(_store(ladder, chunk, friends) for chunk in chunks):
            return


def _plan(ladder: Ladder) -> tuple[Friends, list[Sides]]:
    with snapshot():
        waiting = ladder.queue.waiting().filter(player__merged_into=None, player__is_erased=False)
        rows = list(
            waiting.order_by("joined_at", "pk").values_list("player", "friend", "joined_at")
        )
        friends: Friends = {pk: friend for pk, friend, _joined_at in rows}
        current, going = strengths(ladder, friends), GamesGoing(ladder, friends)
        shape = shape_of(ladder)

    def seekers(now: datetime) -> Iterator[Seeker]:
        """Friends count as one, who arrived with the later of them."""
        arrived = set()
        for pk, friend, joined_at in rows:
            if not going.has_room(pk):
                continue
            arrived.add(pk)
            window = window_after(ladder.settings, (now - joined_at).total_seconds())
            if friend is None:
                yield Seeker(pk, current[pk], window, avoids=going.opponents.get(pk, ()))
            elif friend in arrived and friends[friend] == pk:
                yield Seeker(pk, joint_strength([current[pk], current[friend]]), window, friend)

    ready = list(seekers(timezone.now()))
    if ladder.kind.two_player:
        return friends, [[[one], [other]] for one, other in pair_off(ladder.formula, ready)]
    ratings = {pk: strength.rating for pk, strength in current.items()}
    games = group_off(ladder.formula, ready, shape)
    return friends, [even_sides(game, ratings, shape) for game in games]


def _store(ladder: Ladder, games: list[Sides], friends: Friends) -> bool:
    """Stores all, or none if one of the players no longer waits as they did."""
    seated = [[pk for side in game for pk in side] for game in games]
    players = [pk for game in seated for pk in game]
    with changing(None, privately=True) as journal:
        waiting = ladder.queue.waiting().filter(player__in=id_list(players))
        if dict(waiting.values_list("player", "friend")) != {pk: friends[pk] for pk in players}:
            return False
        if not all(map(GamesGoing(ladder, players).allows, seated)):
            return False
        pairings = _create_matches(ladder, games)
        if ladder.kind.is_turn_based:
            waiting.delete()
        else:
            _hold(ladder, players, first=pairings[0])
        events = [
            Paired(match=pairing.pk, player=game[0], other=game[-1], others=game[1:-1])
            for pairing, game in zip(pairings, seated, strict=True)
        ]
        journal.log_all(events, ladder)
    return True


def _hold(ladder: Ladder, players: list[int], first: Match) -> None:
    """Ties entries to the live pairings from `first` on, and drops those in other live queues."""
    entries, player = QueueEntry.objects.filter(player__in=id_list(players)), OuterRef("player")
    live = [each for each in Ladder.objects.exclude(pk=ladder.pk) if not each.kind.is_turn_based]
    entries.filter(ladder__in=live).delete()
    own = entries.filter(ladder=ladder)
    if ladder.kind.two_player:
        new = Match.objects.filter(pk__gte=first.pk).values("pk")
        own.update(pairing=Coalesce(new.filter(player1=player), new.filter(player2=player)))
    else:
        seats = ReportedSeat.objects.filter(player=player, match__gte=first.pk)
        own.update(pairing=seats.values("match"), friend=None)


def _create_matches(ladder: Ladder, games: list[Sides]) -> list[Match]:
    now, is_duel = timezone.now(), ladder.kind.two_player
    due_at = now + time_to_play(ladder, Match.Origin.QUEUE)
    pairings = Match.objects.bulk_create(
        Match(
            ladder_id=ladder.pk,
            player1_id=game[0][0],
            player2_id=game[1][0] if is_duel else None,
            origin=Match.Origin.QUEUE,
            state=Match.State.AGREED,
            created_at=now,
            agreed_at=now,
            due_at=due_at,
        )
        for game in games
    )
    if not is_duel:
        ReportedSeat.objects.bulk_create(
            ReportedSeat(match_id=pairing.pk, player_id=pk, side=side + 1, position=position)
            for pairing, game in zip(pairings, games, strict=True)
            for side, team in enumerate(game)
            for position, pk in enumerate(team, side * len(team))
        )
    return pairings


def tend_queues() -> None:
    """Drops silent entries, and pairs those who wait, whether or not they poll."""
    if QueueEntry.objects.silent().exists():
        with write_lock():
            QueueEntry.objects.silent().delete()
    waiting = QueueEntry.objects.waiting().values("ladder")
    for ladder in Ladder.objects.active().filter(pk__in=waiting):
        pair_queue(ladder)
