"""The record and the numbers that follow from it, each as a value that can be compared."""

from dataclasses import asdict
from itertools import permutations

from django.db import transaction
from django.db.models import Q

from desk.games import submit_games
from ladder.actions.ladders import create_ladder
from ladder.actions.seasons import add_season
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import BaseTournament, Game, Ladder, Season, StartingRating
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.rivalries import rivalry_between, rivals_of
from ladder.ratings.seasons import finishes_of
from ladder.replay.picks import OWN_BITS, TOTALS
from ladder.replay.scheduling import catch_up
from ladder.replay.storage import load_histories
from ladder.scopes import Scope
from ladder.seasons import DETAILS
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
        "k": dict(BaseTournament.objects.values_list("pk", "k")),
        "seasons": list(Season.objects.values_list("pk", "slug", *DETAILS)),
    }


def numbers(ladder, as_of):
    """What pages show of a ladder, with games known by their place in it and not by their ids."""
    ladder = Ladder.objects.get(pk=ladder.pk)
    places = {game.pk: place for place, game in enumerate(ladder.games.counted().oldest_first())}
    players = list(Player.objects.order_by("pk"))
    shown = {"games": ladder.game_count, "latest": ladder.last_played_at}
    picks = dict(ladder.picks.values_list("pk", "text"))
    shown["picks"] = sorted(ladder.picks.exclude(played=0).values_list("text", *TOTALS))
    seasons = {season.name: Scope(ladder, season) for season in ladder.seasons.all()}
    for label, board in {
        **{name: Leaderboard(scope) for name, scope in seasons.items()},
        "then": Leaderboard(Scope(ladder), with_idle=True, as_of=as_of),
        "now": Leaderboard(Scope(ladder), with_idle=True),
    }.items():
        rows = board.rows_of(players)
        shown[label, "order"] = [row.player.pk for row in board[:]]
        for pk, row in rows.items():
            shown[label, pk] = vars(row) | {"ladder": None, "season": None}
    for pk, row in rows.items():
        entries = load_histories(Scope(ladder), [pk]).entries
        parts = entries["part"].tolist()
        shown["history", pk] = {
            **{name: entries[name].tolist() for name in entries.dtype.names},
            "game": [places[game] for game in entries["game"].tolist()],
            "part": [(part % 2**OWN_BITS, picks.get(part >> OWN_BITS)) for part in parts],
            "tournament": (entries["tournament"] > 0).tolist(),
        }
        finishes = finishes_of(row.player, ladder)
        shown["seasons", pk] = [vars(each) | {"season": each.season.name} for each in finishes]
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
        for season in ladder.seasons.values(*DETAILS):
            add_season(fresh, **season, by=None)
        tournaments = {}
        for tournament in ladder.tournaments.all():
            old_id, tournament.pk, tournament.ladder, tournament.slug = (
                tournament.pk,
                None,
                fresh,
                f"fresh-{tournament.pk}",
            )
            tournament.save()
            tournaments[old_id] = tournament.pk
        drafts = [game.as_draft() for game in ladder.games.counted().oldest_first().with_seats()]
        for draft in drafts:
            draft.tournament_id = tournaments.get(draft.tournament_id)
        submit_games(fresh, drafts, by=None)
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
