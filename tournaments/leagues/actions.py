"""Writes to an event that reach all of its parts."""

from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Refusal
from ladder.actions.previews import previewable
from ladder.actions.settings import change_k
from ladder.events.journal import changing
from ladder.models import Actor, Change
from tournaments.actions import latest_tournament
from tournaments.leagues.dealing import divisions_of
from tournaments.models import Tournament
from tournaments.round_actions import check_pairable, pair_round
from tournaments.rounds import Schedule


@previewable("tournament.k_with_parts")
def change_event_k(tournament: Tournament, k: float, *, by: Actor, reason: str = "") -> Change:
    """Its parts follow, except any that have been given a K of their own."""
    with write_lock():
        tournament = latest_tournament(tournament)
        along = list(tournament.parts.filter(k=tournament.k).values_list("pk", flat=True))
        return change_k(tournament, k, along=along, by=by, reason=reason)


def is_pairable(schedule: Schedule) -> bool:
    try:
        check_pairable(schedule)
    except Refusal:
        return False
    return True


def pair_divisions(event: Tournament, *, by: Actor) -> list[Tournament]:
    """Pairs each that can be paired now, as far ahead as its format can. Returns those."""
    with changing(by):
        ready = list(filter(is_pairable, map(Schedule, divisions_of(event))))
        if not ready:
            raise Refusal(_("No division or group can be paired now."))
        for schedule in ready:
            to_end = schedule.tournament.rules.can_pair_ahead(schedule)
            pair_round(schedule.tournament, schedule.next_number, to_end=to_end, by=by)
    return [schedule.tournament for schedule in ready]
