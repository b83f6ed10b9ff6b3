"""The rules for the size of a fixed team or of a table, and for the points of each place."""

import math

from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from ladder.kinds.base import Kind
from tournaments.leagues.parts import with_parts
from tournaments.models import Entry, Tournament

LARGEST_TEAM = 20
LARGEST_TABLE = 30
MOST_PLACES = 100
MOST_POINTS = 1_000_000
MOST_MOVERS = 50


def check_sizes(tournament: Tournament, kind: Kind) -> None:
    """Also gives tables their usual size, if none is chosen."""
    if tournament.rules.seats_several and tournament.table_size is None:
        tournament.table_size = kind.usual_table
    if tournament.team_size is not None:
        if not kind.takes_fixed_teams:
            raise Refusal(_("Fixed teams play only on team ladders."), "team_size")
        if not 2 <= tournament.team_size <= LARGEST_TEAM:
            raise Refusal(
                ngettext(
                    "A team has from 2 to %d player.",
                    "A team has from 2 to %d players.",
                    LARGEST_TEAM,
                )
                % LARGEST_TEAM,
                "team_size",
            )
    if tournament.table_size is not None:
        if kind.two_player:
            raise Refusal(_("Games on this ladder are not played at tables."), "table_size")
        check_table_size(tournament.table_size, LARGEST_TABLE)
    if not 0 <= tournament.movers <= MOST_MOVERS:
        raise Refusal(
            ngettext(
                "At most %d player can move up and down.",
                "At most %d players can move up and down.",
                MOST_MOVERS,
            )
            % MOST_MOVERS,
            "movers",
        )
    if points := tournament.place_points:
        if not kind.has_places:
            raise Refusal(_("Games on this ladder have no finishing places."), "place_points")
        if len(points) > MOST_PLACES:
            raise Refusal(
                ngettext("At most %d place can score.", "At most %d places can score.", MOST_PLACES)
                % MOST_PLACES,
                "place_points",
            )
        if not all(math.isfinite(each) and abs(each) <= MOST_POINTS for each in points):
            raise Refusal(_("A place is worth at most a million points."), "place_points")
        if points != sorted(points, reverse=True):
            message = _("Start with first place. No place can score more than the one above it.")
            raise Refusal(message, "place_points")


def check_table_size(size: int, largest: int) -> None:
    if not 2 <= size <= largest:
        message = ngettext(
            "A table seats from 2 to %d player.", "A table seats from 2 to %d players.", largest
        )
        raise Refusal(message % largest, "table_size")


def check_resized(old: Tournament, new: Tournament) -> None:
    """Boards and entries would no longer mean what they did."""
    if new.team_size != old.team_size:
        teams = Entry.objects.filter(tournament__in=with_parts(new)).exclude(captain=None)
        if teams.exists() or new.boards.exists():
            message = _("Teams have been entered, so their size can no longer change.")
            raise Refusal(message, "team_size")
        if new.parent_id or new.parts.filter(entries__isnull=False).exists():
            message = _("The size of a team is chosen for the event, before it is divided.")
            raise Refusal(message, "team_size")
    seated = Tournament.objects.filter(pk__in=with_parts(new), boards__isnull=False)
    if old.table_size and not new.table_size and seated.exists():
        raise Refusal(_("Tables have been seated, so they need a size."), "table_size")
