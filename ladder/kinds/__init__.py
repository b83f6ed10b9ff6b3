"""The kinds of game: their fields, their checks, who beat whom, and their wording. No Django."""

from datetime import datetime

from ladder.kinds.conquest import Conquest
from ladder.kinds.mafia import Mafia
from ladder.kinds.placings import Placings
from ladder.kinds.two_sides import Duel, Teams

KINDS = (Duel, Teams, Mafia, Conquest, Placings)
# Every kind's, for the doors that serve all ladders at once.
GAME_FIELDS = tuple(dict.fromkeys(field for kind in KINDS for field in kind.game_fields))
SEAT_FIELDS = tuple(dict.fromkeys(field for kind in KINDS for field in kind.seat_fields))


TIMES = {"played_at", *(each.name for each in GAME_FIELDS + SEAT_FIELDS if each.type is datetime)}
