"""The record and the numbers that follow from it, each as a value that can be compared."""

from dataclasses import asdict
from itertools import permutations

from django.db import transaction
from django.db.models import Q

from ladder.careers import Career
from ladder.models import Event, Game, Ladder, StartingRating
from ladder.replay.scheduling import catch_up
from ladder.rivalries import rivalry_between, rivals_of
from ladder.standings import Leaderboard
from ladder.writes.games import record_games
from ladder.writes.ladders import create_ladder, set_starting_ratings
from players.models import Name, Player


def record(since=None):
    """All that an undo has to put back. An entry made `since` an earlier record stays, but void."""
    games = Game.objects.oldest_first().with_seats()
    if since:
        games = games.filter(Q(is_void=False) | Q(pk__in=[game[0] for game in since["games"]]))
    players = Player.objects.current()
    return {
        "games": [(game.pk, game.is_void, game.as_draft()) for game in games],
        "players": set(players.values_list("pk", "name", "qualifier", "slug", "is_ai", "account")),
        "names": set(Name.objects.filter(player__in=players).values_list("player", "kind", "text")),
        "starts": set(
            StartingRating.objects.values_list("ladder", "player", "rating", "deviation", "games")
        ),
        "settings": dict(Ladder.objects.values_list("pk", "settings")),
        "k": dict(Event.objects.values_list("pk", "k")),
    }


def numbers(ladder, as_of):
    """What pages show of a ladder, with games known by their place in it and not by their ids."""
    ladder = Ladder.objects.get(pk=ladder.pk)
    places = {game.pk: place for place, game in enumerate(ladder.games.counted().oldest_first())}
    players = list(Player.objects.order_by("pk"))
    shown = {"games": ladder.game_count, "latest": ladder.last_played_at}
    for label, board in {
        "then": Leaderboard(ladder, with_idle=True, as_of=as_of),
        "now": Leaderboard(ladder, with_idle=True),
    }.items():
        rows = board.rows_of(players)
        shown[label, "order"] = [row.player.pk for row in board[:]]
        for pk, row in rows.items():
            shown[label, pk] = vars(row) | {"ladder": None}
    for pk, row in rows.items():
        entries = Career(ladder, row.player, row.played).whole
        shown["history", pk] = {
            **{name: entries[name].tolist() for name in entries.dtype.names},
            "game": [places[game] for game in entries["game"].tolist()],
            "event": (entries["event"] > 0).tolist(),
        }
        shown["rivals", pk] = [asdict(score) for score in rivals_of(row.player, ladder)]
    for one, other in permutations([row.player for row in rows.values()][:4], 2):
        met = rivalry_between(one, other, ladder)
        meetings = [places[game] for game in met.game_ids.tolist()]
        shown["rivalry", one.pk, other.pk] = [met.wins, met.draws, met.losses, meetings]
    return shown


def numbers_if_entered_afresh(ladder, as_of):
    """Those of a new ladder that is given the corrected results, in order, and never corrected."""
    with transaction.atomic():
        ladder = Ladder.objects.get(pk=ladder.pk)
        fresh = create_ladder("fresh", ladder.preset, settings=ladder.settings, by=None)
        starts = ladder.starts.values("player_id", "rating", "deviation", "games")
        set_starting_ratings(fresh, [StartingRating(**start) for start in starts], by=None)
        events = {}
        for event in ladder.events.all():
            old_id, event.pk, event.ladder, event.slug = event.pk, None, fresh, f"fresh-{event.pk}"
            event.save()
            events[old_id] = event.pk
        drafts = [game.as_draft() for game in ladder.games.counted().oldest_first().with_seats()]
        for draft in drafts:
            draft.event_id = events.get(draft.event_id)
        record_games(fresh, drafts, by=None)
        catch_up(fresh.pk)
        shown = numbers(fresh, as_of)
        transaction.set_rollback(True)
    return shown


def rounded(value):
    """Sums taken in another order may differ in their last digits."""
    match value:
        case float():
            return float(f"{value:.9g}")
        case dict():
            return {key: rounded(item) for key, item in value.items()}
        case list():
            return [rounded(item) for item in value]
    return value
