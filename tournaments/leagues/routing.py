"""Finding the division, group or stage of a game that names only its event, or not even that."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from django.db.models import Count, Exists, OuterRef
from django.utils import timezone

from core.bulk import id_list
from ladder.kinds.drafts import GameDraft
from ladder.models import Game, Ladder, Seat
from tournaments.models import FINAL_STAGE, FIRST_STAGE, Board, Entry, Tournament
from tournaments.teams import captains_in
from tournaments.teams.drafts import entrants_in


def place_in_parts(drafts: Sequence[GameDraft]) -> None:
    """A game that no part fits, such as a play-off between divisions, stays with its event."""
    named = id_list(filter(None, {draft.tournament_id for draft in drafts}))
    parts = list(Tournament.objects.filter(parent__in=named))
    if not parts:
        return
    homes = _homes([part for part in parts if part.stage == FIRST_STAGE])
    for knockout in (part for part in parts if part.stage == FINAL_STAGE):
        _place_in_knockout(knockout, [d for d in drafts if d.tournament_id == knockout.parent_id])
    for draft in drafts:
        own = (homes.get((draft.tournament_id, seat.player_id), ()) for seat in draft.seats)
        votes = Counter(chain.from_iterable(own))
        fitting = [part for part, count in votes.items() if 2 * count > len(draft.seats)]
        if len(fitting) == 1:
            draft.tournament_id = fitting[0]


def _homes(divisions: list[Tournament]) -> dict[tuple[int | None, int], set[int]]:
    """By event and player, the divisions in which they are entered or have played."""
    events = {division.pk: division.parent_id for division in divisions}
    entered = Entry.objects.filter(tournament__in=events).values_list("player", "tournament")
    seats = Seat.objects.filter(game__tournament__in=events, game__is_void=False)
    homes = defaultdict(set)
    for player, division in {*entered, *seats.values_list("player", "game__tournament")}:
        homes[events[division], player].add(division)
    return homes


def _place_in_knockout(knockout: Tournament, drafts: list[GameDraft]) -> None:
    """Once two have a match waiting there, their game is for that, unless its round says not.

    A later game of these same drafts may be for a match that an earlier one leads to.
    """
    captains, boards = captains_in(knockout), knockout.boards.filter(game=None)
    waiting = {frozenset(row[1:]): row[0] for row in boards.values_list("round", "first", "second")}
    is_divided = bool(knockout.parent and knockout.parent.rules.is_divided)
    advanced: set[int] = set()
    for draft in drafts:
        pair = frozenset(entrants_in(draft, captains))
        # An undivided event has rounds of its own, and a game that names one means that.
        fits_round = draft.round is None or (is_divided and draft.round == waiting.get(pair))
        is_awaited = pair in waiting and fits_round
        if is_awaited or (draft.round is None and pair & advanced and pair <= _seeded(knockout)):
            draft.tournament_id = knockout.pk
            advanced |= pair


def _seeded(knockout: Tournament) -> set[int]:
    return set(knockout.entries.exclude(seed=None).values_list("player", flat=True))


def division_awaiting(ladder: Ladder, draft: GameDraft) -> Tournament | None:
    """Where a division has no pairings, its players' first game together in its days counts."""
    day = timezone.localdate(draft.played_at)
    found = Tournament.objects.filter(
        ~Exists(Board.objects.filter(tournament=OuterRef("pk"))),
        ladder=ladder,
        parent__isnull=False,
        stage=FIRST_STAGE,
        starts_on__lte=day,
        ends_on__gte=day,
    )
    players = [seat.player_id for seat in draft.seats]
    entered = Entry.objects.filter(player__in=players, is_withdrawn=False)
    met = Seat.objects.filter(
        player__in=players, game__in=Game.objects.counted().filter(tournament__in=found)
    )
    theirs = entered.values("tournament").annotate(count=Count("pk")).filter(count=len(players))
    played = met.values("game").annotate(count=Count("pk")).filter(count=len(players))
    found = found.filter(pk__in=theirs.values("tournament"))
    has_met = Game.objects.filter(pk__in=played.values("game"), tournament=OuterRef("pk"))
    return found.exclude(Exists(has_met)).order_by("-starts_on", "pk").first()
