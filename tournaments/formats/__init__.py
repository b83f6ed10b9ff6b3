"""A class for each format. Nothing outside asks which one a tournament has."""

from django_stubs_ext import StrOrPromise

from tournaments.formats.base import Format
from tournaments.formats.club_night import ClubNight
from tournaments.formats.divided import Divisions, Groups
from tournaments.formats.knockout import DoubleKnockout, Knockout
from tournaments.formats.knockout_results import KnockoutResults
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.swiss import Swiss
from tournaments.formats.tables_of_several import TablesOfSeveral

FORMATS = {
    each.key: each
    for each in (
        Format(),
        Swiss(),
        RoundRobin(),
        Knockout(),
        DoubleKnockout(),
        TablesOfSeveral(),
        KnockoutResults(),
    )
}

# A tournament gets one of these by being divided, and never by a choice among `FORMATS`.
DIVIDED = {each.key: each for each in (Divisions(), Groups())}
CLUB_NIGHT = ClubNight()  # Nor is this chosen: a night is started.
ALL_FORMATS = FORMATS | DIVIDED | {CLUB_NIGHT.key: CLUB_NIGHT}
BRACKETS = [key for key, each in FORMATS.items() if each.has_bracket]
UNPLANNED = {each.key_without_boards for each in ALL_FORMATS.values()}


def format_choices() -> list[tuple[str, StrOrPromise]]:
    return [(key, each.label) for key, each in ALL_FORMATS.items()]
