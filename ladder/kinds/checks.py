"""The one set of rules that every game passes, by whichever way it came in."""

from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any

from core.refusals import Refusal
from core.words import figure, gettext as _, ngettext
from ladder.kinds import GAME_FIELDS, SEAT_FIELDS
from ladder.kinds.base import Kind
from ladder.kinds.drafts import MOST_SEATS, UNRATED_REASONS, GameDraft, SeatDraft
from ladder.kinds.fields import Field

HIGHEST_K = 10
K_DECIMALS = 4
LAST_ROUND = 10_000
LONGEST_EXTERNAL_ID = 100
CLOCK_ALLOWANCE = timedelta(minutes=5)
MOST_FACTS_REMEMBERED = 10_000
EARLIEST = datetime(1800, 1, 1, tzinfo=UTC)
# Most seats of a long import have none, which one comparison tells.
SEAT_FACTS = attrgetter(*(field.name for field in SEAT_FIELDS))
NO_FACTS = tuple(field.blank for field in SEAT_FIELDS)


def clean_k(k: float) -> float:
    if not 0 <= k <= HIGHEST_K:
        raise Refusal(
            _("K must be from 0 to %(highest)d, not %(k)s.")
            % {"highest": HIGHEST_K, "k": figure(k)},
            "k",
        )
    return round(k, K_DECIMALS)


def check_size(game: GameDraft) -> None:
    if not 2 <= len(game.seats) <= MOST_SEATS:
        raise Refusal(
            ngettext(
                "A game needs from 2 to %d player.",
                "A game needs from 2 to %d players.",
                MOST_SEATS,
            )
            % MOST_SEATS,
            "seats",
        )


class GameChecker:
    """Refuses impossible games. One checker serves any number of games on a ladder."""

    def __init__(self, kind: Kind, now: datetime) -> None:
        """Days are those of the zone that `now` is in."""
        self.kind, self.zone = kind, now.tzinfo
        self.latest = now + CLOCK_ALLOWANCE
        self.good_facts: set[tuple[Any, ...]] = set()  # A long import repeats its scores.

    def check(self, game: GameDraft, *, was_drawn: bool = False) -> None:
        """Also fills in what follows from the rest, such as the sides of a Mafia game.

        A stored game that `was_drawn` may stay so on a ladder that has given up draws.
        """
        check_size(game)
        game.note = game.note and " ".join(game.note.split())
        self._check_time(game.played_at, "played_at")
        if game.k is not None:
            game.k = clean_k(game.k)
        if game.unrated and game.unrated not in UNRATED_REASONS:
            message = _("The reason for being unrated must be one of: %s.")
            raise Refusal(message % ", ".join(UNRATED_REASONS), "unrated")
        if game.round is not None and not 0 <= game.round <= LAST_ROUND:
            raise Refusal(_("A round must be from 0 to %d.") % LAST_ROUND, "round")
        if len(game.external_id) > LONGEST_EXTERNAL_ID:
            message = ngettext(
                "A game’s own id can have at most %d character.",
                "A game’s own id can have at most %d characters.",
                LONGEST_EXTERNAL_ID,
            )
            raise Refusal(message % LONGEST_EXTERNAL_ID, "external_id")
        for field in GAME_FIELDS:
            if (value := getattr(game, field.name)) != field.blank:
                self._check_field(field, value, None, "")

        seated: dict[int, SeatDraft] = {}
        for index, seat in enumerate(game.seats):
            if (earlier := seated.setdefault(seat.player_id, seat)) is not seat:
                raise Refusal(_seated_twice(earlier, seat), "player", index)
            if (facts := SEAT_FACTS(seat)) != NO_FACTS and facts not in self.good_facts:
                self._check_facts(facts, index, seat.label)
        self.kind.settle_time(game, self.zone)
        self.kind.check(game)
        if game.outcome == "draw" and not (self.kind.takes_draws or was_drawn or game.neither_came):
            raise Refusal(_("Games on this ladder cannot be drawn. Say who won."), "outcome")

    def _check_facts(self, facts: tuple[Any, ...], seat: int, whose: str) -> None:
        for field, value in zip(SEAT_FIELDS, facts, strict=True):
            if value != field.blank:
                self._check_field(field, value, seat, whose)
        if len(self.good_facts) < MOST_FACTS_REMEMBERED:
            self.good_facts.add(facts)

    def _check_field(self, field: Field, value: Any, seat: int | None, whose: str) -> None:
        if field.name not in self.kind.fields:
            raise Refusal(_("Games on this ladder have no “%s”.") % field.name, field.name, seat)
        if field.type is datetime:
            self._check_time(value, field.name, seat)
        elif problem := field.problem_with(value):
            raise Refusal(f"{whose}: {problem}" if whose else problem, field.name, seat)

    def _check_time(self, moment: datetime, field: str, seat: int | None = None) -> None:
        if moment > self.latest:
            message = _("%s is in the future. A game can be dated at most five minutes ahead.")
            raise Refusal(message % f"{moment:%Y-%m-%d %H:%M}", field, seat)
        if moment < EARLIEST:
            raise Refusal(_("%s is too long ago. Check the year.") % moment.date(), field, seat)


def _seated_twice(one: SeatDraft, other: SeatDraft) -> str:
    if one.name_id == other.name_id:
        return _("%s is in this game twice.") % one.label
    message = _("%(one)s and %(other)s are the same player, who cannot be in a game twice.")
    return message % {"one": one.label, "other": other.label}
