"""Tells of each tournament's champions once, in the transaction that stores its places."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from announcing.news.events import TournamentChampionChanged, TournamentWon
from announcing.news.games import NEWS_FOR
from desk.honours.models import FinalPlace
from desk.honours.refreshing import places_changed
from ladder.actions.champions import as_merged
from ladder.events.journal import changing
from ladder.models import BaseTournament, Change


@receiver(places_changed)
def announce_winners(places: Sequence[FinalPlace], **signal: Any) -> None:
    winners = defaultdict(list)
    for place in places:
        if place.place == 1 and place.is_honour:
            winners[place.tournament].append(place.player_id)
    for tournament, players in winners.items():
        if news := _news_of(tournament, sorted(players)):
            with changing(None, privately=True) as journal:
                journal.log(news, tournament.ladder)


def _news_of(tournament: BaseTournament, players: list[int]) -> TournamentWon | None:
    actions = [TournamentWon.action, TournamentChampionChanged.action]
    told = Change.objects.filter(action__in=actions, details__tournament=tournament.pk)
    if last := told.order_by("pk").last():
        former = last.details["players"]
        if as_merged(former) != players:
            return TournamentChampionChanged(
                tournament=tournament.pk, players=players, former=former
            )
    elif _has_just_ended(tournament):
        return TournamentWon(tournament=tournament.pk, players=players)
    return None


def _has_just_ended(tournament: BaseTournament) -> bool:
    """One that an import finished is history, however recent."""
    last_game, since = tournament.games.order_by("pk").last(), timezone.now() - NEWS_FOR
    if last_game and last_game.batch_id:
        return False
    return tournament.ends_on >= since.date() or bool(last_game and last_game.played_at >= since)
