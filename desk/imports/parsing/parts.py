from typing import NamedTuple

from tournaments.formats.base import Format
from tournaments.formats.divided import Divisions
from tournaments.models import FIRST_STAGE


class Part(NamedTuple):
    """What a file tells of a tournament: how it is ranked, and of what event it is a part."""

    event: str = ""
    order: int = 0
    own_format: str = Format.key
    format: str = Divisions.key  # The event's.
    stage: int = FIRST_STAGE
