"""From a game as it was sent to the draft that `ladder.writes` takes."""

from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from ladder.models import ApiKey, Game, Ladder
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.systems.two_sides import outcome_by_score
from ladder.writes.games import seat_for
from laureate.api.errors import blaming
from laureate.api.fields import Values
from laureate.api.finding import name_given
from players.enrolment import add_name
from players.models import Name
from players.refusals import Refusal
from tournaments.editions import edition_on
from tournaments.writes import create_tournament

# The fields that pass straight into a draft, each with what null stands for.
GAME_BLANKS = {
    "outcome": "",
    "first": 0,
    "gammon": False,
    "started_at": None,
    "k": None,
    "round": None,
    "external_id": "",
}
SEAT_BLANKS = {
    "side": 0,
    "score": None,
    "brilliancy": None,
    "role": "",
    "killed_by_maniac": False,
    "fate": "",
    "population": None,
    "joined_at": None,
}


def _given(values: Values, blanks: Values) -> Values:
    return {
        name: blank if values[name] is None else values[name]
        for name, blank in blanks.items()
        if name in values
    }


def seat_in_order(seats: list[SeatDraft]) -> None:
    """Two seats without sides can only be against each other."""
    if [seat.side for seat in seats] == [0, 0]:
        seats[0].side, seats[1].side = 1, 2


class Drafter:
    """Use it within the write's transaction, so that a refusal takes back what it has made."""

    def __init__(self, ladder: Ladder, key: ApiKey, request: Values) -> None:
        self.ladder, self.key = ladder, key
        self.may_create = request.get("create_players", False)
        self.names: dict[str | int, Name] = {}

    def new_game(self, values: Values) -> GameDraft:
        blank = GameDraft(timezone.now(), [], first=int("first" in self.ladder.system.fields))
        draft = self._updated(blank, values)
        seat_in_order(draft.seats)
        draft.outcome = draft.outcome or outcome_by_score(draft.seats)
        return draft

    def corrected_game(self, game: Game, values: Values) -> GameDraft:
        old = game.as_draft()
        # Until it ends, a game is dated by its start.
        draft = self._updated(
            old if old.outcome else replace(old, played_at=timezone.now()), values
        )
        by_score = outcome_by_score(draft.seats)
        if "outcome" in values:
            draft.outcome = draft.outcome or by_score
        elif by_score not in ("", old.outcome, outcome_by_score(old.seats)):
            message = _("These scores suggest “%(new)s”, not “%(old)s”. Send the outcome too.")
            raise Refusal(message % {"new": by_score, "old": old.outcome}, "outcome")
        return draft

    def name(self, given: str | int, character: str | None, field: str = "player") -> Name:
        """The name that a seat is played under."""
        if given not in self.names:
            self.names[given] = name_given(given, field, create=self.may_create)
        name = self.names[given]
        if character and name.player.is_erased:
            raise Refusal(_("An erased player takes no new names."), "character")
        return add_name(name.player, character, Name.Kind.CHARACTER) if character else name

    def _updated(self, old: GameDraft, values: Values) -> GameDraft:
        draft = replace(old, **_given(values, GAME_BLANKS))
        draft.played_at = values.get("played_at") or old.played_at
        draft.unrated = _unrated(old.unrated, values)
        if "seats" in values:
            earlier = {seat.player_id: seat for seat in old.seats}
            draft.seats = []
            for index, seat in enumerate(values["seats"]):
                with blaming(seat=index):
                    draft.seats.append(self._seat(seat, earlier))
        if "tournament" in values:
            with blaming("tournament"):
                draft.event_id = values["tournament"] and self._event(values["tournament"], draft)
        return draft

    def _seat(self, values: Values, earlier: dict[int, SeatDraft]) -> SeatDraft:
        """A player who is already in the game keeps whatever is left out."""
        name = self.name(values["player"], values.get("character"))
        seat = earlier.get(name.player_id) or seat_for(name)
        if "character" in values or name.kind != Name.Kind.MAIN:
            seat = replace(seat, name_id=name.pk, label=name.text)
        return replace(seat, **_given(values, SEAT_BLANKS))

    def _event(self, given: str, draft: GameDraft) -> int:
        day = timezone.localdate(draft.played_at)
        named = edition_on(self.ladder, given, day)
        if event := named or self.ladder.events.filter(slug=given).first():
            return event.pk
        # Without a K, a mistyped name would quietly rate the game with the wrong one.
        if self.may_create and draft.k is not None:
            return create_tournament(self.ladder, given, day, k=draft.k, by=self.key).pk
        message = _("This ladder has no tournament “%(name)s” around %(day)s. Create it first.")
        raise Refusal(message % {"name": given, "day": day})


def _unrated(old: str, values: Values) -> str:
    reason = values.get("unrated_reason", old) or ""
    if "rated" not in values:
        return reason
    if values["rated"] and values.get("unrated_reason"):
        raise Refusal(_("A rated game has no reason for being unrated."), "unrated_reason")
    return "" if values["rated"] else reason or Game.Unrated.MARKED.value
