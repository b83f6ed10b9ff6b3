"""The rating order of tournaments' games that share a time, as those with only a date do."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Max, Min, QuerySet
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.events.base import Ref
from ladder.events.journal import Journal, changing
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, BaseTournament, Change, Game, Ladder
from tournaments.actions import latest_tournament
from tournaments.events import TournamentEvent
from tournaments.models import Tournament

Moves = list[list[int]]  # Each is a game's id, with its sequence before and after.
MOVED_AT_A_TIME = 500


class Slot(NamedTuple):
    sequence: int
    game: int
    tournament: int | None
    round: int | None


def _slots(games: QuerySet[Game]) -> list[Slot]:
    return sorted(map(Slot._make, games.values_list("sequence", "pk", "tournament", "round")))


def _moves(wanted: list[Slot]) -> Moves:
    """The games share out the numbers that they hold, so that no other game is disturbed."""
    pairs = zip(wanted, sorted(slot.sequence for slot in wanted), strict=True)
    return [[slot.game, slot.sequence, new] for slot, new in pairs if new != slot.sequence]


def store_moves(moves: Moves) -> None:
    games = [Game(pk=pk, sequence=new) for pk, _old, new in moves]
    Game.including_unpublished.bulk_update(games, ["sequence"], MOVED_AT_A_TIME)


def file_by_round(ladder: Ladder, drafts: Sequence[GameDraft], ids: Sequence[int]) -> None:
    """Puts stored games with their tournament's others of that time, before any later round.

    Among themselves they keep the order given. The caller marks the ladder stale.
    """
    tournaments = {draft.tournament_id for draft in drafts if draft.round is not None} - {None}
    if not tournaments:
        return
    times = [draft.played_at for draft in drafts]
    others = ladder.games.filter(
        tournament__in=id_list(filter(None, tournaments)), played_at__range=(min(times), max(times))
    ).exclude(pk__range=(min(ids), max(ids)))
    shared = set(others.values_list("tournament", "played_at").distinct())
    joining: dict[datetime, dict[int, GameDraft]] = defaultdict(dict)
    for pk, draft in zip(ids, drafts, strict=True) if shared else ():
        if draft.round is not None and (draft.tournament_id, draft.played_at) in shared:
            joining[draft.played_at][pk] = draft
    for moment, new in joining.items():
        settled = [s for s in _slots(ladder.games.filter(played_at=moment)) if s.game not in new]
        places = {slot: float(index) for index, slot in enumerate(settled)}
        for slot in _slots(ladder.games.filter(pk__in=id_list(new))):
            places[slot] = _place_among(settled, new[slot.game])
        store_moves(_moves(sorted(places, key=places.__getitem__)))


def _place_among(slots: list[Slot], draft: GameDraft) -> float:
    last = 0
    for index, slot in enumerate(slots):
        if slot.tournament == draft.tournament_id:
            if (slot.round or 0) > (draft.round or 0):
                return index - 0.25
            last = index
    return last + 0.25


class TournamentsReordered(TournamentEvent):
    action = "tournament.reordered"
    title = gettext_noop("Had %(tournament)s rated before %(other)s")
    other: int
    moves: Moves

    def words(self) -> dict[str, object]:
        other = Ref(BaseTournament, self.other, _("a tournament since deleted"))
        return super().words() | {"other": other}

    def public_form(self) -> dict[str, Any]:
        return super().public_form() | {"games": [pk for pk, *_sequences in self.moves]}

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            left = {pk: new for pk, _old, new in self.moves}
            games = Game.objects.filter(pk__in=id_list(left))
            if dict(games.values_list("pk", "sequence")) != left:
                raise Conflict(_("Some of these games have been moved again since."))
            back = [[pk, new, old] for pk, old, new in self.moves]
            event = TournamentsReordered(tournament=self.other, other=self.tournament, moves=back)
            return _reorder(journal, self.change.ladders.get(), event)


def _reorder(journal: Journal, ladder: Ladder, event: TournamentsReordered) -> Change:
    store_moves(event.moves)
    moved = Game.objects.filter(pk__in=id_list(pk for pk, *_sequences in event.moves))
    journal.mark_stale(ladder, moved.aggregate(first=Min("played_at"))["first"])
    return journal.log(event, ladder)


def rate_before(
    tournament: Tournament, other: Tournament, *, by: Actor, reason: str = ""
) -> Change:
    """Wherever the two have games at the same time, those of `tournament` come first."""
    with changing(by, reason) as journal:
        tournament, names = latest_tournament(tournament), {"one": tournament, "other": other}
        ladder, moves = tournament.ladder, []
        shared = _beside(tournament).filter(tournament=other)
        if not (moments := set(shared.values_list("played_at", flat=True))):
            message = _("%(one)s and %(other)s have no games at the same time.")
            raise Refusal(message % names, "before")
        for moment in sorted(moments):
            slots = _slots(ladder.games.filter(played_at=moment))
            start = next(at for at, slot in enumerate(slots) if slot.tournament == other.pk)
            moves += _moves(sorted(slots[start:], key=lambda s: s.tournament != tournament.pk))
        if not moves:
            raise Conflict(_("%(one)s is already rated before %(other)s.") % names, "before")
        event = TournamentsReordered(tournament=tournament.pk, other=other.pk, moves=moves)
        return _reorder(journal, ladder, event)


def _beside(tournament: Tournament) -> QuerySet[Game]:
    """Other tournaments' games that share their time with one of this one's."""
    games = tournament.ladder.games.counted().filter(tournament__isnull=False)
    own = Game.objects.counted().filter(tournament=tournament).values("played_at")
    return games.filter(played_at__in=own).exclude(tournament=tournament)


class Neighbour(NamedTuple):
    """Another tournament of the same day. It can be both, where their games alternate."""

    tournament: Tournament
    is_earlier: bool
    is_later: bool


def neighbours_of(tournament: Tournament) -> list[Neighbour]:
    def spans(games: QuerySet[Game]) -> Any:
        return games.values_list("tournament", "played_at").annotate(
            Min("sequence"), Max("sequence")
        )

    theirs = list(spans(_beside(tournament)))
    ours = spans(Game.objects.counted().filter(tournament=tournament)) if theirs else ()
    own = {moment: (first, last) for _pk, moment, first, last in ours}
    earlier = {pk for pk, moment, first, _last in theirs if first < own[moment][1]}
    later = {pk for pk, moment, _first, last in theirs if last > own[moment][0]}
    found = Tournament.objects.filter(pk__in=earlier | later).order_by("name", "pk")
    return [Neighbour(each, each.pk in earlier, each.pk in later) for each in found]
