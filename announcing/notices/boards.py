"""Who has a tournament game that they have not been told of.

No event says so: a bracket's boards follow from results, and a correction can change them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.utils import timezone

from announcing.models import ToldPairings
from core.bulk import id_list
from ladder.actions.champions import as_merged
from ladder.events.base import Event
from players.models import Account, Player
from tournaments.brackets.following import touched_by
from tournaments.editions import LONGEST_BREAK
from tournaments.models import Board, Tournament, TournamentQuerySet
from tournaments.own_boards import boards_of
from tournaments.rounds import Schedule


def tournaments_to_tell_of() -> TournamentQuerySet:
    """Those on My page, except club nights, whose players are in the room."""
    since = timezone.localdate() - LONGEST_BREAK
    return Tournament.objects.competitive().filter(ends_on__gte=since, ladder__is_archived=False)


def brackets_moved_by(events: Sequence[Event]) -> TournamentQuerySet:
    return tournaments_to_tell_of().filter(pk__in=id_list(touched_by(events))).with_brackets()


def waiting_boards(tournament: Tournament, player: Player) -> list[Board]:
    if not tournaments_to_tell_of().filter(pk=tournament.pk).exists():
        return []
    return boards_of(Schedule(tournament), player)


def newly_paired(tournament: Tournament) -> list[Account]:
    """Notes their games as told. A board that has only got another number is no news."""
    told = {each.account_id: each.games for each in tournament.told_pairings.all()}
    games = defaultdict(list)
    for account_id, game in _waiting_games(tournament):
        games[account_id].append(game)
    changed = [pk for pk in told.keys() | games.keys() if told.get(pk) != games.get(pk)]
    tournament.told_pairings.filter(account__in=changed).delete()
    ToldPairings.objects.bulk_create(
        ToldPairings(tournament=tournament, account_id=pk, games=games[pk])
        for pk in changed
        if pk in games
    )
    news = [
        pk for pk in changed if not all(_is_among(game, told.get(pk, [])) for game in games[pk])
    ]
    return list(Account.objects.filter(pk__in=news).order_by("pk"))


def _is_among(game: list[int], told: list[list[int]]) -> bool:
    """An opponent who has been merged into another player is still the same opponent."""
    round, *entrants = game
    in_round = (former for number, *former in told if number == round)
    return game in told or any(as_merged(former) == entrants for former in in_round)


def _waiting_games(tournament: Tournament) -> Iterator[tuple[int, list[int]]]:
    """An account's id with a game of its player's: the round, and the entrants' ids."""
    schedule = Schedule(tournament)
    playing = id_list([*schedule.table.player_ids.tolist(), *schedule.table.captains])
    members = Player.objects.filter(pk__in=playing).exclude(account=None)
    accounts = defaultdict(list)
    for player_id, account_id in members.values_list("pk", "account"):
        accounts[schedule.table.entrant_id(player_id)].append(account_id)
    for round in schedule.rounds:
        for _board, *entrants in round.waiting:
            for entrant in entrants:
                for account_id in accounts[entrant]:
                    yield account_id, [round.number, *sorted(entrants)]
