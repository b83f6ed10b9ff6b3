"""Telling whether a game and a match are the same game, so that it counts once and is not lost.

Only a game that says what a report says closes it unasked. One that merely could be the same
becomes the match's lookalike, and the report then counts only if somebody says that it is another.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from core.bulk import id_list
from core.prepared import prepared
from ladder.actions.games import DUPLICATE_WINDOW
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, Game, Ladder
from ladder.models.game import GameQuerySet
from matchmaking.events import Ruled, Settled, State, Unanswered, advance
from matchmaking.models import Match, scores_fit
from matchmaking.rulings import announce_ruling, is_ruling, may_rule

# How much too early a game may be dated: a sheet gives only the day, and a round its tournament's.
SLACK, TOURNAMENT_SLACK = timedelta(days=1), timedelta(days=90)


def settle(match: Match, draft: GameDraft, game_id: int, by: Actor) -> None:
    if overrules := is_ruling(match, draft, by):
        announce_ruling(match)
    match.game_id = game_id
    advance(match, Ruled if overrules else Settled, by)


def settle_matches(
    ladder: Ladder,
    drafts: Sequence[GameDraft],
    ids: Sequence[int],
    *,
    by: Actor,
    is_another: bool = False,
) -> None:
    """For new games that name no match. `is_another` says that they are none of those reported."""
    waiting = _unsettled(ladder, drafts)
    for draft, pk in zip(drafts, ids, strict=True) if waiting else ():
        theirs = [
            match
            for match in _possible_matches(waiting, draft)
            if not match.game_id
            if not (is_another and match.open_report and may_rule(by, match))
        ]
        if reported := next((m for m in theirs if _is_as_reported(m, draft, by)), None):
            settle(reported, draft, pk, by)
            continue
        if pairing := next((m for m in theirs if _is_as_paired(m, draft)), None):
            settle(pairing, draft, pk, by)
        for match in theirs:
            if match != pairing:
                match.lookalikes.add(pk)


def matches_like(ladder: Ladder, draft: GameDraft) -> list[Match]:
    """The matches that could end in this game."""
    return _possible_matches(_unsettled(ladder, [draft]), draft)


def reports_like(ladder: Ladder, draft: GameDraft) -> list[Match]:
    """The matches whose open reports could be of this game."""
    return [match for match in matches_like(ladder, draft) if match.open_report]


def games_like(games: GameQuerySet, draft: GameDraft) -> list[Game]:
    """Those of these games that could be this one, though another person has told of it."""
    at = draft.played_at
    games = games.filter(is_void=False, played_at__range=(at - SLACK, at + SLACK))
    games = games.filter(seats__player__in=_telling_players(draft)).distinct()

    def is_like(game: Game) -> bool:
        if not _is_same_table(draft, _players(game.as_draft()), game.played_at):
            return False
        if abs(game.played_at - at) <= DUPLICATE_WINDOW:
            return True
        is_same_day = _same_day(game.played_at, at)
        return is_same_day and not draft.unrated and scores_fit(draft, game.as_draft())

    return [game for game in games.with_seats().oldest_first() if is_like(game)]


def unsettle_matches(games: GameQuerySet) -> None:
    """These games are leaving the record, so the reports that they closed need deciding again."""
    for match in Match.objects.filter(game__in=games, report__isnull=False).in_full():
        match.game = None
        announce_ruling(match, is_news=False)
        advance(match, Unanswered, None)


def _players(draft: GameDraft) -> frozenset[int]:
    return frozenset(seat.player_id for seat in draft.seats)


def _is_same_table(draft: GameDraft, players: frozenset[int], at: datetime) -> bool:
    """Two who tell of one large table at about one time may differ over one of its players."""
    own = _players(draft)
    is_nearly = len(own & players) >= max(2, len(own) - 1, len(players) - 1)
    return own == players or (is_nearly and abs(draft.played_at - at) <= DUPLICATE_WINDOW)


def _telling_players(draft: GameDraft) -> list[int]:
    """Whatever is of the same table has one of these."""
    return [seat.player_id for seat in draft.seats[:2]]


def _unsettled(ladder: Ladder, drafts: Sequence[GameDraft]) -> dict[int, list[Match]]:
    """By player."""
    players = list({pk for draft in drafts for pk in _telling_players(draft)})
    ids = [pk for (pk,) in _unsettled_ids.rows(ladder.pk, players)]
    waiting = defaultdict(list)
    for match in ladder.matches.filter(pk__in=id_list(ids)).in_full() if ids else ():
        for pk in match.player_ids:
            waiting[pk].append(match)
    return waiting


@prepared
def _unsettled_ids(ladder_id: int, player_ids: list[int]) -> QuerySet[Match, Any]:
    own = Match.objects.filter(ladder=ladder_id).of_any(player_ids)
    return own.could_end_in_a_game().values_list("pk")


def _possible_matches(waiting: dict[int, list[Match]], draft: GameDraft) -> list[Match]:
    theirs = {match for pk in _telling_players(draft) for match in waiting.get(pk, ())}
    return sorted((match for match in theirs if _could_be(match, draft)), key=lambda m: m.pk)


def _could_be(match: Match, draft: GameDraft) -> bool:
    since = match.agreed_at or match.report.played_at
    if match.is_on_board and draft.tournament_id and draft.round is not None:
        return _is_on_its_board(match, draft)
    if not _is_same_table(draft, match.player_ids, since):
        return False
    return draft.played_at >= since - (TOURNAMENT_SLACK if draft.tournament_id else SLACK)


def _is_on_its_board(match: Match, draft: GameDraft) -> bool:
    is_there = (match.tournament_id, match.round) == (draft.tournament_id, draft.round)
    return is_there and match.player_ids == _players(draft)


def _is_as_reported(match: Match, draft: GameDraft, by: Actor) -> bool:
    report = match.open_report
    if match.is_on_board:  # A board has one game, so a result that differs overrules the report.
        is_allowed = not is_ruling(match, draft, by) or may_rule(by, match)
        return is_allowed and _is_on_its_board(match, draft)
    if not report or not report.agrees_with(draft):
        return False
    if is_ruling(match, draft, by) and not may_rule(by, match):
        return False
    if draft.tournament_id and match.origin == Match.Origin.QUEUE:
        return False
    if draft.round is not None and _same_day(draft.played_at, report.played_at):
        return True
    return abs(draft.played_at - report.played_at) <= DUPLICATE_WINDOW


def _is_as_paired(match: Match, draft: GameDraft) -> bool:
    """Not so for an invitation, which stands for days in which the two may play other games."""
    is_paired = match.state == State.AGREED and match.origin == Match.Origin.QUEUE
    is_timely = not draft.tournament_id and match.was_agreed_by(draft.played_at)
    return is_paired and is_timely and match.is_seated_like(draft)


def _same_day(one: datetime, other: datetime) -> bool:
    return timezone.localdate(one) == timezone.localdate(other)
