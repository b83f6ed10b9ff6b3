"""From a game as it was sent to the draft that `desk.games` takes."""

from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Refusal, blaming
from ladder.actions.naming import SeatResolver, seat_for
from ladder.kinds import GAME_FIELDS, SEAT_FIELDS
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.kinds.two_sides import side_scores
from ladder.models import ApiKey, Game, Ladder
from laureate.api.fields import Values
from laureate.api.finding import who
from players.models import Name
from tournaments.actions import tournament_called

# The fields that pass straight into a draft, each with what null stands for.
GAME_BLANKS = {"outcome": "", "k": None, "round": None, "external_id": ""} | {
    f.name: f.blank for f in GAME_FIELDS
}
SEAT_BLANKS = {"side": 0} | {field.name: field.blank for field in SEAT_FIELDS}


def _given(values: Values, blanks: Values) -> Values:
    return {
        name: blank if values[name] is None else values[name]
        for name, blank in blanks.items()
        if name in values
    }


class Drafter:
    """Use it within the write's transaction, so that a refusal takes back what it has made."""

    def __init__(self, ladder: Ladder, key: ApiKey, request: Values) -> None:
        self.ladder, self.key = ladder, key
        self.may_create = request.get("create_players", False)

    def new_game(self, values: Values) -> GameDraft:
        blank = GameDraft(timezone.now(), [], first=int("first" in self.ladder.kind.fields))
        return self._updated(blank, values)

    def corrected_game(self, game: Game, values: Values) -> GameDraft:
        old = game.as_draft()
        # Until it ends, a game is dated by its start.
        draft = self._updated(
            old if old.outcome else replace(old, played_at=timezone.now()), values
        )
        if "seats" in values:
            self._keep_what_is_left_out(draft.seats, values["seats"], old.seats)
        return draft

    def _updated(self, old: GameDraft, values: Values) -> GameDraft:
        draft = replace(old, **_given(values, GAME_BLANKS))
        draft.played_at = values.get("played_at") or old.played_at
        draft.unrated = _unrated(old.unrated, values)
        if "seats" in values:
            draft.seats = [
                seat_for(
                    who(seat["player"], self.may_create),
                    seat.get("character") or "",
                    **_given(seat, SEAT_BLANKS),
                )
                for seat in values["seats"]
            ]
        if "tournament" in values:
            day, k = timezone.localdate(draft.played_at), draft.k if self.may_create else None
            with blaming("tournament"):
                text = values["tournament"]
                draft.tournament_id = text and tournament_called(
                    self.ladder, text, day, k, by=self.key
                )
        return draft

    def _keep_what_is_left_out(
        self, seats: list[SeatDraft], sent: list[Values], old: list[SeatDraft]
    ) -> None:
        SeatResolver(self.key).resolve(seats)
        earlier = {seat.player_id: seat for seat in old}
        main_names = Name.objects.filter(player__in=earlier, kind=Name.Kind.MAIN).in_bulk()
        for index, (seat, values) in enumerate(zip(seats, sent, strict=True)):
            if kept := earlier.get(seat.player_id):
                if "character" in values or seat.name_id not in main_names:
                    kept = replace(kept, name_id=seat.name_id, label=seat.label)
                seats[index] = replace(kept, **_given(values, SEAT_BLANKS))
        # Kept scores are their side's whole, and must not be added to those that were sent.
        scored = {seat.side for seat, values in zip(seats, sent, strict=True) if "score" in values}
        kept_scores = side_scores(
            seat for seat, values in zip(seats, sent, strict=True) if "score" not in values
        )
        for seat, values in zip(seats, sent, strict=True):
            if "score" not in values:
                seat.score = None if seat.side in scored else kept_scores.pop(seat.side, None)


def _unrated(old: str, values: Values) -> str:
    reason = values.get("unrated_reason", old) or ""
    if "rated" not in values:
        return reason
    if values["rated"] and values.get("unrated_reason"):
        raise Refusal(_("A rated game has no reason for being unrated."), "unrated_reason")
    return "" if values["rated"] else reason or Game.Unrated.MARKED.value
