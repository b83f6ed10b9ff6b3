"""A knockout that groups or a Swiss lead to. Until it is played, it follows their tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from core.prepared import prepared
from core.refusals import Conflict, Refusal
from core.stock_phrases import stock_phrase
from core.words import gettext_noop
from ladder.actions.games import check_open
from ladder.events.base import Event
from ladder.events.journal import Journal, changing, follower
from ladder.models import Actor, Change
from players.models import Player
from tournaments.actions import delete_tournament, latest_tournament, log
from tournaments.brackets.following import seat_boards, touched_by
from tournaments.brackets.keeping_apart import seeds_apart
from tournaments.brackets.reading import seeds_of
from tournaments.brackets.seeding import check_field_size, seeds_as_json, store_seeds
from tournaments.events import TournamentEvent, stored_tournament
from tournaments.formats import BRACKETS
from tournaments.formats.knockout import Knockout
from tournaments.leagues.dealing import admit, divisions_of
from tournaments.leagues.parts import add_part
from tournaments.models import FINAL_STAGE, Tournament
from tournaments.rounds import Schedule
from tournaments.tables import Table, TableRow
from tournaments.teams import Team

KNOCKOUT_NAME = stock_phrase("Knockout")


class KnockoutAdded(TournamentEvent):
    action = "tournament.knockout_added"
    title = gettext_noop("Drew a knockout for the best of %(tournament)s")
    knockout: int

    def undo(self, by: Actor, reason: str) -> Change:
        knockout = stored_tournament(self.knockout)
        return delete_tournament(knockout, by=by, reason=reason)


class KnockoutRedrawn(TournamentEvent):
    action = "tournament.knockout_redrawn"
    title = gettext_noop("Drew %(tournament)s again from the tables")
    drawn: list[list[int]]  # Each is a seed and its player. The rest is as it was before.
    qualifiers: int
    format: str
    third_place: bool
    places: list[list[int | None]]  # Each is a player, their seed, and what they qualified as.

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            knockout = stored_tournament(self.tournament)
            if seeds_as_json(seeds_of(knockout)) != self.drawn:
                raise Conflict(_("The seeding has changed since. Undo the later change first."))
            seeds, earned = (
                {seed: row[0] for row in self.places if (seed := row[column]) and row[0]}
                for column in (1, 2)
            )
            change = _log_redrawn(journal, knockout, seeds)
            _set_up(knockout, self.qualifiers, self.format, self.third_place)
            _seat(knockout, seeds, earned)
            return change


@dataclass
class Qualification:
    """Who goes through from these tables as they are now."""

    tables: Sequence[Table]
    count: int  # From each.
    kept: frozenset[int] = frozenset()  # Those who count even if they have withdrawn.

    def __post_init__(self) -> None:
        self.through: list[list[TableRow]] = []
        self.level: list[TableRow] = []  # Those who miss out, though nothing sets them apart.
        taken: set[int] = set()
        for table in self.tables:
            rows = [r for r in table if not r.is_withdrawn or r.player.pk in self.kept]
            rows = [row for row in rows if row.player.pk not in taken]
            self.through.append(through := rows[: self.count])
            self.level += [row for row in rows[self.count :] if row.place == through[-1].place]
            taken.update(row.player.pk for row in through)

    @property
    def seeds(self) -> dict[int, int]:
        """Among those who came equally high, points for each game decide."""
        groups = {row.player.pk: n for n, rows in enumerate(self.through) for row in rows}
        tiers = [
            sorted(filter(None, tier), key=lambda row: -row.points / max(row.played, 1))
            for tier in zip_longest(*self.through)
        ]
        ids = [[row.player.pk for row in tier] for tier in tiers]
        return seeds_apart(ids, groups) if len(self.tables) > 1 else dict(enumerate(groups, 1))


def knockout_of(event: Tournament) -> Tournament | None:
    return event.parts.filter(stage=FINAL_STAGE).select_related("ladder").first()


def first_stage(event: Tournament) -> list[Schedule]:
    return [Schedule(each) for each in divisions_of(event) or [event]]


def can_lead_to_knockout(event: Tournament) -> bool:
    is_apart = event.parent_id or event.rules.is_tiered or event.rules.is_casual
    return event.is_head_to_head and event.rules.ranks_by_points and not is_apart


def check_ready(event: Tournament, schedules: Sequence[Schedule]) -> None:
    if not can_lead_to_knockout(event):
        raise Refusal(_("Only groups, or one table of players or fixed teams, lead to a knockout."))
    for schedule in schedules:
        if schedule.open_round or not schedule.table.has_started:
            raise Refusal(_("%s needs its results first.") % schedule.tournament.label)


def draw_knockout(
    event: Tournament,
    qualifiers: int,
    format: str = Knockout.key,
    third_place: bool = False,
    *,
    by: Actor,
) -> Tournament:
    """Draws it, or draws it again. `qualifiers` go through from each group, or the one table."""
    with changing(by) as journal:
        event = latest_tournament(event)
        check_open(event.ladder)
        check_ready(event, schedules := first_stage(event))
        if format not in BRACKETS:
            raise Refusal(_("The format must be one of: %s.") % ", ".join(BRACKETS), "format")
        seeds = Qualification([each.table for each in schedules], max(qualifiers, 1)).seeds
        check_field_size(len(seeds) if qualifiers > 0 else 0, "qualifiers")
        if knockout := knockout_of(event):
            _log_redrawn(journal, knockout, seeds)
        else:
            knockout = add_part(event, KNOCKOUT_NAME, stage=FINAL_STAGE)
            log(journal, KnockoutAdded, event, knockout=knockout.pk)
        _set_up(knockout, qualifiers, format, third_place)
        _seat(knockout, seeds, seeds)
    return knockout


def _log_redrawn(journal: Journal, knockout: Tournament, seeds: dict[int, int]) -> Change:
    places = list(map(list, knockout.entries.values_list("player", "seed", "qualified_as")))
    settings = {name: getattr(knockout, name) for name in ("qualifiers", "format", "third_place")}
    drawn = seeds_as_json(seeds)
    return log(journal, KnockoutRedrawn, knockout, places=places, drawn=drawn, **settings)


def _set_up(knockout: Tournament, qualifiers: int, format: str, third_place: bool) -> None:
    knockout.qualifiers, knockout.format, knockout.third_place = qualifiers, format, third_place
    knockout.save(update_fields=["qualifiers", "format", "third_place"])


def _seat(knockout: Tournament, seeds: dict[int, int], earned: dict[int, int]) -> None:
    """Both are players' ids by seed: as the bracket is to be, and as the tables had it."""
    assert knockout.parent
    entries, ids = knockout.entries, {*seeds.values(), *earned.values()}
    entries.exclude(Q(player__in=ids) | Q(captain__in=ids)).delete()
    entered = set(entries.values_list("player", flat=True))
    admit(knockout, sorted(ids - entered), knockout.parent)
    store_seeds(knockout, seeds)
    entries.update(qualified_as=None)
    for seed, player in earned.items():
        entries.filter(player=player).update(qualified_as=seed)
    seat_boards(knockout)


def _earned(knockout: Tournament) -> tuple[dict[int, int], dict[int, int]]:
    """Players' ids by the seeds that the tables gave them at the draw, and give them now."""
    assert knockout.parent
    places = knockout.entries.values_list("qualified_as", "player")
    then = {seed: player for seed, player in places if seed}
    kept = frozenset(then.values() if _is_played(knockout) else ())
    tables = [Table(each) for each in divisions_of(knockout.parent) or [knockout.parent]]
    return then, Qualification(tables, knockout.qualifiers, kept).seeds


def _is_played(knockout: Tournament) -> bool:
    return knockout.games.counted().exists()


@follower
def follow_tables(events: Sequence[Event]) -> None:
    if not (ids := touched_by(events)):
        return
    for knockout in _knockouts_after.all(ids):
        if not _is_played(knockout):
            then, now = _earned(knockout)
            if then != now and len(now) > 1:
                _seat(knockout, now, now)


@prepared
def _knockouts_after(ids: list[int]) -> QuerySet[Tournament]:
    parents = Tournament.objects.filter(pk__in=ids).values("parent")
    drawn = Tournament.objects.with_brackets().filter(stage=FINAL_STAGE, qualifiers__gt=0)
    concerned = drawn.filter(Q(parent__in=ids) | Q(parent__in=parents))
    return concerned.select_related("ladder", "parent")


@dataclass
class Discrepancy:
    """How a knockout that has been played differs from what the tables now give."""

    knockout: Tournament
    left_out: list[Team | Player | None]  # Both are empty if only the seeding differs.
    let_in: list[Team | Player | None]


def discrepancy_of(event: Tournament) -> Discrepancy | None:
    knockout = knockout_of(event)
    if not (knockout and knockout.qualifiers and _is_played(knockout)):
        return None
    then, now = _earned(knockout)
    left_out, let_in = (
        list(map(event.entrant, Player.objects.filter(pk__in={*ids} - {*others}).by_name()))
        for ids, others in ((now.values(), then.values()), (then.values(), now.values()))
    )
    return Discrepancy(knockout, left_out, let_in) if then != now else None
