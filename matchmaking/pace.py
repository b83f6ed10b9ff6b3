"""Live games are played one at a time. Turn-based ones last for days, several at once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.utils.translation import ngettext

from core.bulk import id_list
from core.refusals import Conflict
from ladder.models import Ladder
from matchmaking.models import Match, ReportedSeat
from players.models import Player

LIVE_PAIRING_LASTS, ACCEPTED_INVITATION_LASTS = timedelta(hours=24), timedelta(days=14)


def time_to_play(ladder: Ladder, origin: str) -> timedelta:
    if ladder.kind.is_turn_based:
        return timedelta(days=ladder.settings["turn_based_days"])
    return LIVE_PAIRING_LASTS if origin == Match.Origin.QUEUE else ACCEPTED_INVITATION_LASTS


class GamesGoing:
    """These players' turn-based games: pairings and accepted invitations without a report."""

    def __init__(self, ladder: Ladder, player_ids: Iterable[int]) -> None:
        self.limit: int = ladder.settings["turn_based_games"]
        self.counts: dict[int, int] = defaultdict(int)
        self.opponents: dict[int, set[int]] = defaultdict(set)  # In games for two.
        if not self.limit:
            return
        ids, going = id_list(player_ids), ladder.matches.going()
        if ladder.kind.two_player:
            for one, other in going.of_any(ids).values_list("player1", "player2"):
                self.opponents[one].add(other)
                self.opponents[other].add(one)
                self.counts[one] += 1
                self.counts[other] += 1
        else:
            seats = ReportedSeat.objects.filter(match__in=going, player__in=ids)
            for pk in seats.values_list("player", flat=True):
                self.counts[pk] += 1

    def has_room(self, player_id: int) -> bool:
        return not self.limit or self.counts[player_id] < self.limit

    def allows(self, player_ids: list[int]) -> bool:
        return not self.limit or all(
            self.has_room(pk) and self.opponents[pk].isdisjoint(player_ids) for pk in player_ids
        )


def check_room(ladder: Ladder, *players: Player) -> None:
    going = GamesGoing(ladder, [player.pk for player in players])
    for player in players:
        if not going.has_room(player.pk):
            message = ngettext(
                "%(player)s has a game going on %(ladder)s, which allows %(count)d at a time.",
                "%(player)s has no room for another game: %(ladder)s allows %(count)d at a time.",
                going.limit,
            )
            told = {"player": player, "ladder": ladder, "count": going.limit}
            raise Conflict(message % told, "player")
