"""What a game has to pass, beyond the rules of its kind. `desk.games` submits games."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.prepared import prepared
from core.refusals import Conflict, Refusal
from ladder.kinds.checks import GameChecker
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import GameDraft
from ladder.models import Game, Ladder
from players.models import Name

DUPLICATE_WINDOW = timedelta(minutes=10)


def check_open(ladder: Ladder) -> None:
    if ladder.is_archived:
        raise Refusal(_("%s is archived, and takes no new games.") % ladder, "ladder")


def check_game(ladder: Ladder, draft: GameDraft, replacing: Game | None = None) -> None:
    """The rules of the ladder's kind, and those that take a look at the database."""
    was_drawn = bool(replacing and replacing.outcome == "draw" and not replacing.neither_came)
    GameChecker(ladder.kind, timezone.localtime()).check(draft, was_drawn=was_drawn)
    owners = dict(_owners.rows([seat.name_id for seat in draft.seats]))
    for index, seat in enumerate(draft.seats):
        if owners.get(seat.name_id) != seat.player_id:
            message = _("The name %s has moved to another player. Pick the player again.")
            raise Conflict(message % seat.label, "player", index)
    if draft.tournament_id and not ladder.tournaments.filter(pk=draft.tournament_id).exists():
        raise Refusal(_("That tournament is not on this ladder."), "tournament")
    if draft.external_id:
        holder = with_external_id(ladder, draft.external_id)
        if holder and holder != replacing:
            message = _("Game %(game)d on this ladder already has the id “%(id)s”.")
            raise Conflict(message % {"game": holder.pk, "id": draft.external_id}, "external_id")


@prepared
def _owners(name_ids: list[int]) -> QuerySet[Name, Any]:
    names = Name.objects.filter(pk__in=name_ids, player__merged_into=None)
    return names.values_list("pk", "player")


def with_external_id(ladder: Ladder, external_id: str) -> Game | None:
    return _game_called.first(ladder.pk, external_id)


@prepared
def _game_called(ladder_id: int, external_id: str) -> QuerySet[Game]:
    return Game.including_unpublished.filter(ladder=ladder_id).with_external_id(external_id)


def likely_duplicate(ladder: Ladder, draft: GameDraft) -> Game | None:
    """A stored game with the same players and the same result, at about the same time."""
    GameChecker(ladder.kind, timezone.localtime()).check(draft)
    nearby = ladder.games.filter(
        is_void=False,
        played_at__range=(draft.played_at - DUPLICATE_WINDOW, draft.played_at + DUPLICATE_WINDOW),
        seats__player=draft.seats[0].player_id,
        seats__score=draft.seats[0].score,
    )
    if draft.round is not None:
        nearby = nearby.filter(Q(round=draft.round) | Q(round=None))

    def result(game: GameDraft) -> set[tuple[Any, ...]]:
        results = ladder.kind.results(columns_of(ladder.kind, [game])).tolist()
        return {
            (seat.player_id, seat.role, seat.score, seat.place, own)
            for seat, own in zip(game.seats, results, strict=True)
        }

    return next(
        (game for game in nearby.with_seats() if result(game.as_draft()) == result(draft)), None
    )
