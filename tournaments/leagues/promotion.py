"""Starting an event's next edition, with the best of each division up and the last down."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import accumulate, chain, pairwise

from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.events.journal import changing
from ladder.models import Actor, Change
from players.models import Player
from tournaments.actions import (
    LAST_YEAR,
    create_tournament,
    delete_tournament,
    edit_tournament,
    latest_tournament,
    log,
)
from tournaments.events import TournamentEvent, stored_tournament
from tournaments.formats import DIVIDED
from tournaments.leagues.dealing import Lineup, admit, check_lineup, divisions_of, lineup_of
from tournaments.leagues.parts import INHERITED, add_part
from tournaments.models import Tournament
from tournaments.tables import Table
from tournaments.teams import captain_for

CARRIED_OVER = (*INHERITED, "k", "format", "rounds", "third_place", "lengths")  # By a division.


class NextStarted(TournamentEvent):
    action = "tournament.next_started"
    title = gettext_noop("Moved players up and down for %(tournament)s")
    lineup: Lineup

    def undo(self, by: Actor, reason: str) -> Change:
        event = stored_tournament(self.tournament)
        if lineup_of(event) != self.lineup:
            raise Conflict(_("Who plays where has changed since."))
        return delete_tournament(event, by=by, reason=reason)


def moved(
    standings: Lineup, movers: int, leavers: Collection[int] = (), newcomers: Sequence[int] = ()
) -> Lineup:
    """The next divisions, from these in order of place. Newcomers start at the bottom.

    Divisions keep their sizes, except the last. So a leaver's place goes to the best of those who
    would go down, or else to the next one below.
    """
    divisions = [list(division) for division in standings]
    for upper, lower in pairwise(range(len(divisions))):
        count = min(movers, len(standings[upper]) // 2, len(standings[lower]) // 2)
        staying = len(standings[upper]) - count
        divisions[upper][staying:] = standings[lower][:count]
        divisions[lower][:count] = standings[upper][staying:]
    order = [pk for pk in dict.fromkeys(chain(*divisions, newcomers)) if pk not in leavers]
    starts = [0, *(end for end in accumulate(map(len, standings[:-1])) if end < len(order) - 1)]
    return [order[start:end] for start, end in pairwise([*starts, len(order)])]


def standings_of(tables: Sequence[Table]) -> Lineup:
    """Whoever changed divisions counts where they went, and leaves no place behind."""
    playing = {pk for table in tables for pk in table.ranking if pk not in table.withdrawn}
    standings = [
        [pk for pk in table.ranking if not (pk in table.withdrawn and pk in playing)]
        for table in tables
    ]
    return [division for division in standings if division]


def next_lineup(
    event: Tournament, movers: int, leavers: Collection[int] = (), newcomers: Sequence[int] = ()
) -> Lineup:
    """A proposal, for `start_next`.

    Whoever has withdrawn leaves, unless among the newcomers. Whoever waits for a place joins.
    """
    check_has_next(event)
    tables, own = [Table(division) for division in divisions_of(event)], Table(event)
    standings = standings_of(tables)
    placed, playing = set(chain(*standings)), set(chain(*lineup_of(event)))
    waiting = [pk for pk in own.entered if pk not in placed | own.withdrawn]
    erased = Player.objects.filter(pk__in={*placed, *waiting, *own.captains}, is_erased=True)
    short = (own.entrant_id(player.pk) for player in erased)  # A team cannot play on without them.
    gone = {*leavers, *short, *(placed - playing - set(newcomers))}
    return moved(standings, movers, gone, [*waiting, *newcomers])


def next_days(event: Tournament, first: date | None = None) -> tuple[date, date]:
    """As long as this one, and by default straight after it. Whole months stay whole months."""
    after = event.ends_on + timedelta(days=1)
    first = first or after
    if first.year > LAST_YEAR:  # It will be refused.
        return first, first
    if event.starts_on.day == after.day == first.day == 1:
        start, end, new = (12 * day.year + day.month - 1 for day in (event.starts_on, after, first))
        year, month = divmod(new + end - start, 12)
        return first, date(year, month + 1, 1) - timedelta(days=1)
    return first, first + (event.ends_on - event.starts_on)


def check_has_next(event: Tournament) -> None:
    if not event.rules.is_tiered:
        raise Refusal(_("Only an event with divisions moves players up and down."))
    if following := Tournament.objects.filter(previous=event).first():
        raise Conflict(_("The next one has been started already: %s.") % following)


def start_next(
    event: Tournament,
    divisions: Sequence[Sequence[Player]],
    name: str,
    starts_on: date,
    ends_on: date | None,
    movers: int,
    *,
    by: Actor,
) -> Tournament:
    """A new event like this one, with these divisions from the top."""
    with changing(by) as journal:
        event = latest_tournament(event)
        check_has_next(event)
        details = {field: getattr(event, field) for field in (*INHERITED, "k", "signup_open")}
        new = create_tournament(event.ladder, name, starts_on, ends_on, **details, by=by)
        new = edit_tournament(new, movers=movers, by=by)
        new.format, new.previous = event.format, event
        new.save()
        rules, earlier = DIVIDED[event.format], divisions_of(event)
        lineup = [[captain_for(event, player).pk for player in own] for own in divisions]
        check_lineup(new, lineup, rules)
        admit(new, list(chain(*lineup)), event)
        for position, entrants in enumerate(lineup, 1):
            like = earlier[min(position, len(earlier)) - 1]
            is_named = position <= len(earlier) and like.stored_label != like.name
            label = like.stored_label if is_named else rules.label_of(position)
            settings = {field: getattr(like, field) for field in CARRIED_OVER}
            admit(add_part(new, label, position=position, **settings), entrants, event)
        log(journal, NextStarted, new, lineup=lineup_of(new))
    return new
