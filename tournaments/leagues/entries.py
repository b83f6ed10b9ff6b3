"""An entrant plays in one division at a time, and is in its event for as long."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.refusals import Conflict
from players.models import Player
from tournaments.models import FIRST_STAGE, Entry, Tournament


def check_no_other_division(
    event: Tournament, division: Tournament, players: Sequence[Player]
) -> None:
    """In two divisions, their results could not tell which they are for."""
    elsewhere = _in_divisions(event, players).exclude(tournament=division)
    if entry := elsewhere.filter(is_withdrawn=False).first():
        message = _("%(player)s plays in %(division)s. Change who plays where instead.")
        where = {"player": entry.player, "division": entry.tournament.label}
        raise Conflict(message % where, "players")


def divisions_left_by(
    event: Tournament, players: Sequence[Player]
) -> dict[Tournament, list[Player]]:
    """For those who now play in none, the last one that they withdrew from."""
    if not event.rules.is_divided:
        return {}
    entries = _in_divisions(event, players)
    left = entries.exclude(player__in=entries.filter(is_withdrawn=False).values("player"))
    last = {entry.player: entry.tournament for entry in left.order_by("withdrawn_at")}
    divisions = defaultdict(list)
    for player, division in last.items():
        divisions[division].append(player)
    return divisions


def _in_divisions(event: Tournament, players: Sequence[Player]) -> QuerySet[Entry]:
    divisions = event.parts.filter(stage=FIRST_STAGE)
    entries = Entry.objects.filter(tournament__in=divisions, player__in=players)
    return entries.select_related("player", "tournament")
