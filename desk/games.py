"""The one way in for games. Every door makes drafts, and hands them to one of these."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from core.bulk import batched
from core.locks import write_lock
from core.refusals import Conflict, Refusal, blaming
from ladder.actions.corrections import GameRecorded, correct_game, latest_game
from ladder.actions.games import check_game, check_open, likely_duplicate
from ladder.actions.naming import SeatResolver
from ladder.actions.storing import store_games, store_hidden_games
from ladder.events.journal import Journal, changing
from ladder.kinds.conquest import hand_over
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.models import Actor, Batch, Change, Game, Ladder
from ladder.models.game import games_numbered
from matchmaking.matches import latest_match
from matchmaking.models import Match, Report
from matchmaking.reports import check_result
from matchmaking.rulings import check_may_rule, is_ruling
from matchmaking.settling import games_like, reports_like, settle, settle_matches
from players.models import Player
from tournaments.actions import latest_tournament
from tournaments.brackets.admitting import admit_to_brackets
from tournaments.dating import date_by_round
from tournaments.leagues.routing import division_awaiting
from tournaments.models import Board, Tournament
from tournaments.ordering import file_by_round
from tournaments.own_boards import board_seating
from tournaments.placing import board_awaiting, place_on_boards
from tournaments.round_actions import Byes, give_byes
from tournaments.rounds import Schedule
from tournaments.teams.drafts import check_sides

SEATS_AT_A_TIME = 25_000


class LikelyDuplicate(Exception):
    """No refusal, but a question: is this another game than these, stored or still open?"""

    def __init__(self, games: Sequence[Game], matches: Sequence[Match]) -> None:
        self.games, self.matches = games, matches


def submit_game(
    ladder: Ladder,
    draft: GameDraft,
    *,
    by: Actor,
    match: Match | None = None,
    is_another: bool | None = None,
) -> Game:
    """`match` is the one whose result this is, if the door knows.

    `is_another` is whether somebody has said that this is not the game that it looks like, or
    None from a door that has nobody to ask.
    """
    with changing(by) as journal:
        SeatResolver(ladder, by).resolve(draft.seats)
        if match:
            match = latest_match(match, *Match.UNSETTLED)
            check_result(match, draft)
            draft.unrated = match.unrated or draft.unrated
            if is_ruling(match, draft, by):
                check_may_rule(by, match)
            if match.open_report and not is_another and (lookalikes := match.counted_lookalikes):
                message = _(
                    "This may be game %d, which is already on record. Say if it is another."
                )
                raise Conflict(message % lookalikes[-1].pk)
            if board := board_for(match, draft):
                draft.tournament_id, draft.round = board.tournament_id, board.round
            elif division := division_for(match, draft):
                draft.tournament_id = division.pk
            elif match.is_on_board and draft.unrated == Game.Unrated.FORFEIT:
                raise Conflict(_("This board has changed, so a no-show has nothing to count for."))
        date_by_round([draft])
        if is_another is False and not match:
            _ask_if_known(ladder, draft)
        return _submit(journal, ladder, [draft], match, bool(is_another))[0]


def _ask_if_known(ladder: Ladder, draft: GameDraft) -> None:
    games = [twin] if (twin := likely_duplicate(ladder, draft)) else []
    if not games and ladder.kind.players_report:
        games = games_like(ladder.games.filter(match__isnull=False), draft)
    if (reported := reports_like(ladder, draft)) or games:
        raise LikelyDuplicate(games, reported)


def board_for(match: Match, draft: GameDraft) -> Board | None:
    """The tournament's board that a result of the players' own arranging would settle."""
    if match.is_on_board:
        tournament = Tournament.objects.filter(pk=match.tournament_id or 0).first()
        if tournament is None:
            return None
        return board_seating(Schedule(tournament), match.round or 0, match.teams)
    is_apart = match.origin == Match.Origin.QUEUE or not match.is_rated or match.is_group
    return None if is_apart else board_awaiting(match.ladder, draft)


def suit_board(report: Report) -> None:
    """Gives a report its board's length. Refuses now what a bracket would refuse on confirming."""
    draft = report.as_draft()
    if (board := board_for(report.match, draft)) and board.is_knockout:
        draft.tournament_id, draft.round = board.tournament_id, board.round
        check_game(report.match.ladder, draft)
        admit_to_brackets([draft])
        report.details["length"] = draft.length


def division_for(match: Match, draft: GameDraft) -> Tournament | None:
    """Likewise the division, where there are no boards."""
    is_apart = match.is_on_board or match.origin == Match.Origin.QUEUE or not match.is_rated
    return None if is_apart or draft.tournament_id else division_awaiting(match.ladder, draft)


def submit_games(ladder: Ladder, drafts: Sequence[GameDraft], *, by: Actor) -> list[Game]:
    """Resolves names, checks, stores, settles boards and matches, and logs: all or none."""
    with changing(by) as journal:
        return _submit(journal, ladder, drafts)


def _submit(
    journal: Journal,
    ladder: Ladder,
    drafts: Sequence[GameDraft],
    match: Match | None = None,
    is_another: bool = False,
) -> list[Game]:
    check_open(ladder)
    by = journal.by
    resolver, external_ids = SeatResolver(ladder, by), set()
    for index, draft in enumerate(drafts):
        with blaming(game=index):
            resolver.resolve(draft.seats)
            check_game(ladder, draft)
            check_sides(draft)
            if draft.external_id in external_ids:
                raise Refusal(_("Two of these games have the same id."), "external_id")
        external_ids |= {draft.external_id} - {""}
    place_on_boards(drafts)
    admit_to_brackets(drafts)
    date_by_round(drafts)
    ids = store_games(ladder, drafts)
    file_by_round(ladder, drafts, ids)
    if match:
        settle(match, drafts[0], ids[0], by)
    else:
        settle_matches(ladder, drafts, ids, by=by, is_another=is_another)
    journal.log_all([GameRecorded(game=pk) for pk in ids], ladder)
    if times := [draft.played_at for draft in drafts if draft.outcome]:
        journal.mark_stale(ladder, min(times))
    games = games_numbered.all(list(ids))
    for game in games:
        game.ladder = ladder
    return games


def store_batch(
    batch: Batch,
    drafts: Sequence[GameDraft],
    on_progress: Callable[[int], None] = lambda done: None,
) -> list[int]:
    """The first half of submitting in bulk: in short transactions, and hidden until published.

    The drafts are in rating order, and have passed a `GameChecker`.
    """
    place_on_boards(drafts)
    admit_to_brackets(drafts, must_fit=False)
    ids: list[int] = []
    seats = max((len(draft.seats) for draft in drafts[:1000]), default=1)
    for some in batched(drafts, max(SEATS_AT_A_TIME // seats, 1)):
        on_progress(len(ids))
        ids += store_hidden_games(batch, some)
    return ids


def publish_batch(
    journal: Journal, batch: Batch, drafts: Sequence[GameDraft], ids: Sequence[int]
) -> None:
    """The second half. The caller logs the batch as one event."""
    ladder = Ladder.objects.get(pk=batch.ladder_id)
    check_open(ladder)
    Batch.objects.filter(pk=batch.pk).update(is_published=True)
    if drafts:
        file_by_round(ladder, drafts, ids)
        settle_matches(ladder, drafts, ids, by=journal.by)
        # A replay from the start is the quicker, unless most of the ladder lies before.
        journal.mark_stale(ladder, None if len(drafts) > ladder.game_count else drafts[0].played_at)


def submit_round(
    tournament: Tournament, number: int, drafts: Sequence[GameDraft], byes: Byes = (), *, by: Actor
) -> list[Game]:
    """Stores all of these games and byes, or none."""
    with write_lock():
        tournament = latest_tournament(tournament)
        placed = [replace(draft, tournament_id=tournament.pk, round=number) for draft in drafts]
        games = submit_games(tournament.ladder, placed, by=by)
        if byes:
            give_byes(tournament, number, byes, by=by)
    return games


def submit_correction(
    game: Game, draft: GameDraft, *, by: Actor, despite_scores: bool = False, **notes: Any
) -> Change:
    """`notes` are those of `correct_game`: the reason, and the version that its editor saw."""
    with write_lock():
        SeatResolver(game.ladder, by).resolve(draft.seats)
        old = game.as_draft()
        if not despite_scores:
            game.ladder.kind.check_rescored(old, draft)
        if _lineup(draft) != _lineup(old):
            check_sides(draft)
        if draft.tournament_id != old.tournament_id:
            place_on_boards([draft])
            if not game.is_void:
                check_game(game.ladder, draft, replacing=game)
                admit_to_brackets([draft])
        if (occasion := attrgetter("played_at", "tournament_id", "round"))(draft) != occasion(old):
            file_by_round(game.ladder, [draft], [game.pk])
        return correct_game(game, draft, by=by, **notes)


def _lineup(draft: GameDraft) -> tuple[int | None, set[tuple[int, int]]]:
    return draft.tournament_id, {(seat.side, seat.player_id) for seat in draft.seats}


def hand_over_race(
    game: Game, holder: Player, newcomer: SeatDraft, turn: int, *, by: Actor, **notes: Any
) -> Change:
    with write_lock():
        draft = latest_game(game, notes.get("version")).as_draft()
        seated = [seat.player_id for seat in draft.seats]
        if holder.pk not in seated:
            raise Refusal(_("%s is not in this game.") % holder, "player")
        hand_over(draft, seated.index(holder.pk), newcomer, turn, timezone.now())
        return correct_game(game, draft, by=by, **notes)
