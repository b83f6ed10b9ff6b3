"""How a tournament is scored, and of what event it is a part."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from ladder.kinds.base import Kind
from players.spelling import UNSTORABLE
from tournaments.actions import LONGEST_NAME
from tournaments.formats import DIVIDED, UNPLANNED
from tournaments.formats.base import Format
from tournaments.formats.divided import Divisions
from tournaments.models import FINAL_STAGE, FIRST_STAGE, Tournament
from tournaments.sizes import check_sizes


class Part(NamedTuple):
    """What a file tells of a tournament. An export has it as JSON, in `tournament_setup`."""

    event: str = ""
    order: int = 0
    own_format: str = Format.key
    format: str = Divisions.key  # The event's.
    stage: int = FIRST_STAGE
    team_size: int | None = None
    table_size: int | None = None
    place_points: Sequence[float] = ()

    @classmethod
    def of(cls, tournament: Tournament) -> "Part":
        part = cls(
            own_format=tournament.rules.key_without_boards,
            team_size=tournament.team_size,
            table_size=tournament.table_size if tournament.rules.is_casual else None,
            place_points=tuple(tournament.place_points),
        )
        if not (event := tournament.parent):
            return part
        kind = event.format if event.rules.is_divided else Format.key
        return part._replace(
            event=event.name, format=kind, order=tournament.position, stage=tournament.stage
        )

    def as_cell(self) -> str | None:
        told = {key: v for key, v in self._asdict().items() if v != self._field_defaults[key]}
        return json.dumps(told, ensure_ascii=False) if told else None

    @classmethod
    def from_cell(cls, cell: str, kind: Kind) -> "Part":
        try:
            part = cls(**json.loads(cell))
            part._check(kind)
        except (TypeError, ValueError, OverflowError, RecursionError):
            raise Refusal(_("The tournament’s set-up is not as an export wrote it.")) from None
        return part

    @property
    def settings(self) -> dict[str, Any]:
        """Those that a part shares with its event."""
        sizes = {"team_size": self.team_size, "table_size": self.table_size}
        return sizes | {"place_points": list(self.place_points)}

    def _check(self, kind: Kind) -> None:
        is_sound = (
            not UNSTORABLE.search(self.event)
            and len(self.event) <= LONGEST_NAME
            and isinstance(self.order, int)
            and self.own_format in UNPLANNED
            and self.format in (*DIVIDED, Format.key)
            and self.stage in (FIRST_STAGE, FINAL_STAGE)
        )
        if not is_sound:
            raise ValueError(self)
        check_sizes(Tournament(**self.settings), kind)
