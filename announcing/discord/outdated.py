"""Which of a channel's earlier posts a change has made untrue."""

from collections.abc import Generator

from django.db.models import Q

from announcing.models import Delivery
from announcing.news.events import RoundReached
from announcing.topics import actions_in
from core.bulk import id_list
from desk.erasing import PlayerErased
from ladder.actions.corrections import GameEvent, GameRecorded
from ladder.actions.moving_names import NamesEvent
from ladder.actions.voiding import GamesVoided
from ladder.events.base import EVENTS, Event
from players.models import Player
from tournaments.brackets.actions import BracketDrawn
from tournaments.events import BoardsChanged, RoundUnpaired, TournamentDeleted

OF_GAMES = (GameEvent, GamesVoided, NamesEvent)
OF_ROUNDS = (BoardsChanged, BracketDrawn, RoundReached, RoundUnpaired, TournamentDeleted)


def outdating_actions() -> set[str]:
    kinds = (*OF_GAMES, *OF_ROUNDS, PlayerErased)
    actions = {action for action, kind in EVENTS.items() if issubclass(kind, kinds)}
    return actions - {GameRecorded.action}


def outdated_posts(delivery: Delivery, after: int) -> Generator[Delivery, None, None]:
    """Oldest first, from beyond the delivery whose id is `after`."""
    if delivery.change.action not in outdating_actions():
        return
    event = Event.of(delivery.change)
    posts = delivery.receiver.deliveries.exclude(remote_id="").order_by("pk")
    posts = posts.filter(pk__gt=after, change__lt=delivery.change_id)
    if isinstance(event, PlayerErased):
        erased = set(Player.objects.filter(is_erased=True).values_list("pk", flat=True))
        yield from (post for post in posts.iterator() if erased & set(post.facts["players"]))
    elif isinstance(event, OF_ROUNDS):
        rounds = Q(change__details__tournament=event.tournament)
        if isinstance(event, BoardsChanged | RoundReached):
            rounds &= Q(change__details__round=event.round)
        elif isinstance(event, RoundUnpaired):
            rounds &= Q(change__details__round__gte=event.round)
        yield from posts.filter(rounds, change__action__in=actions_in(["rounds"])).iterator()
    else:
        games = [delivery.change.game_id or 0, *event.public_form().get("games", ())]
        yield from posts.filter(change__game__in=id_list(games)).iterator()
