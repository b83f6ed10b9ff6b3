"""A tournament's games as columns, with one value for each seat."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from uuid import UUID

import numpy as np
from django.db.models import F, IntegerField, QuerySet
from django.db.models.functions import Coalesce

from core.arrays import Flags, Floats, Ints
from core.bulk import fetch_columns, fetch_rows
from ladder.columns import read_bonuses, read_columns
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.points import points_in
from ladder.kinds.two_sides import side_scores
from ladder.models import Game, Ladder, Seat
from ladder.ratings.changes import changes_in
from ladder.scopes import Scope
from tournaments.models import Tournament

NO_ROUND = -1


@dataclass(frozen=True)
class Results:
    """Seats are in rating order, and on a two-player ladder in pairs. It holds no names."""

    game_count: int
    game: Ints
    round: Ints  # Or NO_ROUND.
    player: Ints
    side: Ints
    move: Ints  # 1 for moving first, −1 for second, and 0 where that is unknown.
    result: Ints
    forfeit: Flags
    margin: Floats  # By how much the side's score was the better, or NaN unless both have one.
    population: Ints
    points: Floats  # Without the bonus.
    bonus: Floats
    # Where games have places: the side's, how many sides it finished above, and its score or NaN.
    place: Ints
    sides_beaten: Ints
    score: Floats
    before: Floats  # Ratings around the game, or NaN while they are pending.
    after: Floats

    @property
    def opponent(self) -> Ints:
        """On a two-player ladder, the position of the other seat in each game."""
        return np.arange(len(self.player)) ^ 1

    @cached_property
    def seated(self) -> frozenset[tuple[int, int]]:
        """Each round with each player who has a game in it."""
        known = self.round != NO_ROUND
        return frozenset(zip(self.round[known].tolist(), self.player[known].tolist(), strict=True))

    @cached_property
    def last_round(self) -> int:
        return int(self.round.max(initial=0))

    def counts_bye(self, round: int, player_id: int) -> bool:
        """A bye scores once its round is under way, unless its player has a game in it."""
        return round <= self.last_round and (round, player_id) not in self.seated


def results_of(tournament: Tournament) -> Results:
    """Call this within a snapshot."""
    ladder = Ladder.objects.get(pk=tournament.ladder_id)
    results = _current(ladder, tournament)
    # Not in what is cached, because these settings change without a replay.
    if tournament.place_points:
        results = replace(results, points=_chosen_points(results, tournament.place_points))
    return replace(results, margin=-results.margin) if ladder.kind.lower_score_wins else results


def _current(ladder: Ladder, tournament: Tournament) -> Results:
    marks = list(ladder.stale_marks.values_list("since", flat=True))
    games = _games_in(tournament.pk)
    if not marks:
        return _published(ladder, tournament.pk, ladder.ratings_version)
    pending = None in marks or games.filter(played_at__gte=min(filter(None, marks))).exists()
    return _read(ladder, tournament.pk, pending=pending)


@lru_cache(maxsize=128)  # Room for every division of the largest event.
def _published(ladder: Ladder, tournament_id: int, ratings_version: UUID) -> Results:
    """Any change to a game leaves a stale mark, and then a new `ratings_version`."""
    return _read(ladder, tournament_id, pending=False)


def _games_in(tournament_id: int) -> QuerySet[Game]:
    return Game.objects.counted().filter(tournament=tournament_id)


def _read(ladder: Ladder, tournament_id: int, *, pending: bool) -> Results:
    games, played = _games_in(tournament_id), read_columns(ladder, _games_in, tournament_id)
    forfeit, result = played.per_seat(played.forfeits), ladder.kind.counted_results(played)
    seats, moved_first = len(result), played.moved_first
    is_start_known = played.per_seat(played.per_game(moved_first)) > 0
    unknown = np.full(seats, np.nan)
    before, after = (unknown, unknown) if pending or not seats else _ratings(ladder, played)
    kind, zeros = ladder.kind, np.zeros(seats, np.int64)
    points, beaten = points_in(played, kind)
    return Results(
        game_count=len(played),
        game=played.per_seat(played.ids),
        round=played.per_seat(_rounds(games, played)),
        player=played.players[played.player],
        side=played.side,
        move=np.where(is_start_known & ~forfeit, np.where(moved_first, 1, -1), 0),
        result=result,
        forfeit=forfeit,
        margin=_margins(games, played) if "score" in kind.fields and kind.two_sided else unknown,
        population=played.of_seats.get("population", zeros),
        points=points,
        bonus=read_bonuses(games, played) if "bonus" in kind.fields else np.zeros(seats),
        place=played.of_seats.get("place", zeros),
        sides_beaten=beaten,
        score=played.of_seats.get("score", unknown),
        before=before,
        after=after,
    )


def _places(keys: Ints, wanted: Ints) -> Ints:
    order = np.argsort(keys)
    return order[np.searchsorted(keys, wanted, sorter=order)]


def _rounds(games: QuerySet[Game], played: GameColumns) -> Ints:
    number = Coalesce("round", NO_ROUND, output_field=IntegerField())
    columns = fetch_columns(games, {"id": (F("id"), np.int32), "round": (number, np.int32)})
    return columns["round"][_places(columns["id"], played.ids)]


def _chosen_points(results: Results, by_place: list[float]) -> Floats:
    """Sides that share a place share the points of the places that they take up."""
    game, place = results.game.astype(np.int64), results.place.astype(np.int64)
    _, leaders, own = np.unique(game << 16 | results.side, return_index=True, return_inverse=True)
    game, place = game[leaders], place[leaders]
    _, ties, tied = np.unique(game << 16 | place, return_inverse=True, return_counts=True)
    totals = np.cumsum([0, *by_place])
    above, down_to = (totals.take(n, mode="clip") for n in (place - 1, place - 1 + tied[ties]))
    points: Floats = ((down_to - above) / tied[ties])[own]
    return points


def _seat_keys(played: GameColumns) -> Ints:
    keys: Ints = played.players[played.player] << 32 | played.per_seat(played.ids)
    return keys


def _margins(games: QuerySet[Game], played: GameColumns) -> Floats:
    scored = Seat.objects.filter(game__in=games.values("pk"), score__isnull=False)
    seats, leads = defaultdict(list), defaultdict(lambda: np.nan)
    for game_id, side, score in fetch_rows(scored.values_list("game", "side", "score")):
        seats[game_id].append(SeatDraft(0, 0, side, score=score))
    for game_id, own in seats.items():
        scores = side_scores(own)
        leads[game_id] = scores.get(1, np.nan) - scores.get(2, np.nan)
    side_1_lead = played.per_seat(np.array([leads[pk] for pk in played.ids.tolist()]))
    return np.where(played.side == 1, side_1_lead, -side_1_lead)


def _ratings(ladder: Ladder, played: GameColumns) -> tuple[Floats, Floats]:
    span = int(played.at[0]), int(played.at[-1])
    found = changes_in(Scope(ladder), played.ids, played.players, *span)
    places = _places(found.player << 32 | found.game, _seat_keys(played))
    return found.before[places], found.after[places]
