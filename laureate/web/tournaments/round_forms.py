"""A whole round's results on one screen."""

from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.refusals import Refusal
from ladder.actions.naming import SeatResolver, name_for, seat_for
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, Game
from laureate.web.editing import EditingForm
from laureate.web.forms import LocalTimeField, offer, show_labels_inside
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.results.fields import ScoreField
from laureate.web.results.matches import LengthField, SetsField, hide_draw
from laureate.web.tournaments.pairing_forms import REST, typed_names
from players.models import Player
from tournaments.brackets.admitting import admit_to_brackets
from tournaments.dating import usual_time
from tournaments.models import Tournament
from tournaments.round_actions import Byes
from tournaments.rounds import Schedule
from tournaments.slips import SlipFinder
from tournaments.teams import Team
from tournaments.teams.drafts import with_teammates

# With eleven fields each, this many rows stay within what Django takes in one request.
MOST_ROWS = 120
MOST_PAIRED_ROWS = 100
FREE_ROWS = range(4, 21)


class Ending(NamedTuple):
    label: StrOrPromise
    outcome: str
    gammon: bool = False
    unrated: str = ""


BY_SCORE = Ending(_("By score"), "")
# Typing a label's first character picks it, and typing that again goes on to the next like it.
ENDINGS = {
    "side1": Ending("1–0", "side1"),
    "side2": Ending("0–1", "side2"),
    "draw": Ending(_("Draw"), "draw"),
    "gammon1": Ending(_("1–0, gammon"), "side1", gammon=True),
    "gammon2": Ending(_("0–1, gammon"), "side2", gammon=True),
    "forfeit1": Ending(_("1–0, forfeit"), "side1", unrated=Game.Unrated.FORFEIT),
    "forfeit2": Ending(_("0–1, forfeit"), "side2", unrated=Game.Unrated.FORFEIT),
    "absent": Ending(_("Neither came"), "draw", unrated=Game.Unrated.FORFEIT),
}
DECISIVE = {"", *ENDINGS} - {"draw"}
BYES = {"bye": (_("Bye, 1 point"), 1.0), "half_bye": (_("Bye, ½ point"), 0.5)}
RESTS = {"rest": (REST, 0.0)}  # For a format in which byes do not score.


class RoundForm(forms.Form):
    """What all of a round's games have in common."""

    played_at = LocalTimeField(
        label=_("Played at"),
        required=False,
        help_text=_("Leave empty for the current time."),
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S"),
    )

    def __init__(self, tournament: Tournament, number: int, data: Any) -> None:
        super().__init__(data, initial={"played_at": usual_time(tournament, number)})
        kind, games = tournament.ladder.kind, tournament.games.order_by("pk")
        self.fixed_length = tournament.boards.filter(round=number).aggregate(n=Max("length"))["n"]
        if not self.fixed_length:
            # Another round's own length says nothing about this one.
            last = (games.filter(round=number) if tournament.lengths else games).last()
            self.fields["length"] = LengthField(kind)
            self.initial["length"] = last.length if last else kind.usual_length

    def blank_game(self) -> GameDraft:
        typed = self.cleaned_data["played_at"]
        length = self.cleaned_data.get("length")
        is_dated = typed not in (None, self.initial["played_at"])
        return GameDraft(typed or timezone.now(), [], length=length, is_dated=is_dated)


class ResultRow(EditingForm):
    """A game or a bye. With a board its players are given, and it may be left for later.

    Each board has a version of its own, so that two organisers can enter different ones at once.
    """

    board = forms.IntegerField(required=False, widget=forms.HiddenInput)
    player1 = PlayerField(label=_("Player 1"), may_create=True, required=False)
    score1 = ScoreField(label=_("Score"), required=False)
    player2 = PlayerField(label=_("Player 2"), may_create=True, required=False)
    score2 = ScoreField(label=_("Score"), required=False)
    result = forms.ChoiceField(label=_("Result"), required=False)
    first = forms.ChoiceField(
        label=_("First move"),
        required=False,
        choices=[("", _("Start unknown")), (1, _("1 started")), (2, _("2 started"))],
    )
    sets = SetsField()
    note = forms.CharField(label=_("Note"), required=False)
    confirmed = forms.BooleanField(label=_("Store it all the same"), required=False)

    def __init__(self, *args: Any, schedule: Schedule, number: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        tournament, self.round = schedule.tournament, schedule.round(number)
        self.tournament = tournament
        self.page = reverse("enter_round", args=[tournament.slug, number])
        if not self["board"].value():
            del self.fields["version"]
        self.byes = BYES if tournament.rules.byes_score else RESTS
        self.question = ""
        pick_on(tournament.ladder, self)
        show_labels_inside(self)
        has_gammons = "gammon" in tournament.ladder.kind.fields
        results = [
            ("", BY_SCORE.label),
            *((key, end.label) for key, end in ENDINGS.items() if has_gammons or not end.gammon),
            *(
                (key, label)
                for key, (label, _points) in self.byes.items()
                if not self["board"].value()
            ),
        ]
        offer(self.fields["result"], results)
        hide_draw(self.fields["result"], tournament.ladder.kind, self["result"].value())
        if not tournament.rules.allows_draws:
            offer(self.fields["result"], [each for each in results if each[0] in DECISIVE])

    def edited(self) -> Any:
        """The board with its players, for as long as it has no result."""
        board = str(self["board"].value())
        return next((row for row in self.round.without_result if str(row[0]) == board), None)

    @property
    def is_outdated(self) -> bool:
        is_filled_in = any(self[name].value() for name in ("result", "score1", "score2", "sets"))
        return is_filled_in and super().is_outdated

    @property
    def was_voided(self) -> bool:
        return self.edited() in self.round.voided

    @property
    def is_fixed(self) -> bool:
        """Whether the players come from a board, and need no fields."""
        return bool(self["board"].value()) and not {"player1", "player2"} & self.errors.keys()

    @property
    def sides(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"player{side}"], self[f"score{side}"]) for side in (1, 2)]

    @property
    def teams(self) -> list[Team | None]:
        """Those on its board, where a captain's name stands for a fixed team."""
        _board, *captains = self.edited() or (0, 0, 0)
        return [self.tournament.teams.get(pk) for pk in captains]

    @property
    def scores(self) -> list[float]:
        given = (self.cleaned_data.get(name) for name in ("score1", "score2"))
        return [score for score in given if score is not None]

    @property
    def has_result(self) -> bool:
        return bool(self.cleaned_data.get("result") or self.cleaned_data.get("sets") or self.scores)

    @property
    def is_game(self) -> bool:
        return self.has_result and self.cleaned_data.get("result") not in self.byes

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        players = [name for name in ("player1", "player2") if values[name]]
        if not (self.has_result or values["note"]) and (values["board"] or not players):
            return
        if values["result"] in self.byes:
            if len(players) != 1 or self.scores or values["sets"]:
                self.add_error("result", _("A bye has one player and no scores."))
            elif values["note"]:
                self.add_error("note", _("Only a game can have a note."))
        elif len(players) < 2:
            missing = "player2" if players == ["player1"] else "player1"
            self.add_error(missing, _("A game needs two players. For one, choose a bye."))
        elif len(self.scores) == 1:
            missing = "score1" if values["score1"] is None else "score2"
            self.add_error(missing, _("Give both scores, or neither."))
        elif not self.has_result:
            self.add_error("result", _("Give the scores, or choose the result."))

    def as_bye(self, by: Actor) -> tuple[Player, float]:
        values = self.cleaned_data
        _label, points = self.byes[values["result"]]
        return name_for(values["player1"] or values["player2"], by=by).player, points

    def as_draft(self, blank: GameDraft) -> GameDraft:
        values = self.cleaned_data
        ending = ENDINGS.get(values["result"], BY_SCORE)
        seats = [
            seat_for(values[f"player{side}"], side=side, score=values[f"score{side}"])
            for side in (1, 2)
        ]
        return replace(
            blank,
            seats=seats,
            outcome=ending.outcome,
            first=0 if ending.unrated else int(values["first"] or 0),
            gammon=ending.gammon,
            unrated=ending.unrated,
            sets=values["sets"],
            note=values["note"],
        )


class ResultSet(forms.BaseFormSet[ResultRow]):
    def results(
        self, schedule: Schedule, number: int, blank: GameDraft, by: Actor
    ) -> tuple[list[GameDraft], Byes]:
        """The games and the byes. This makes any new players, so call it in a transaction."""
        drafts, byes = [], []
        slips = SlipFinder(schedule, number)
        blank = replace(blank, tournament_id=schedule.tournament.pk, round=number)
        for row in self:
            try:
                if row.cleaned_data.get("result") in row.byes:
                    byes.append(row.as_bye(by))
                elif row.is_game:
                    drafts.append(draft := row.as_draft(blank))
                    SeatResolver(schedule.tournament.ladder, by).resolve(draft.seats)
                    draft.seats = with_teammates(schedule.tournament, draft.seats)
                    row.question = slips.question_about(draft)
                    admit_to_brackets([draft])
            except Refusal as refusal:
                if refusal.field == "played_at":
                    raise
                row.add_error(None, refusal.message)
        if any(row.errors or (row.question and not row.cleaned_data["confirmed"]) for row in self):
            raise Refusal(str(_("Nothing is saved yet. Check what is marked below.")))
        if not drafts and not byes:
            raise Refusal(str(_("Enter at least one result.")))
        return drafts, byes


def result_set(schedule: Schedule, number: int, data: Any) -> Any:
    """A row for each board without a result, and free rows for everyone else."""
    boards = [] if data else schedule.round(number).without_result[:MOST_PAIRED_ROWS]
    names = typed_names([pk for _board, *players in boards for pk in players])
    initial = [
        {"board": board, "player1": names[one], "player2": names[other], "first": 1}
        for board, one, other in boards
    ]
    expected = (len(schedule.playing) + 1) // 2 - schedule.round(number).games
    free = 1 if schedule.round(number).boards else min(max(expected, FREE_ROWS[0]), FREE_ROWS[-1])
    if schedule.table.bracket:  # It takes no games but those of its boards.
        free = 0
    factory = forms.formset_factory(
        ResultRow, ResultSet, free, max_num=MOST_ROWS, absolute_max=MOST_ROWS, validate_max=True
    )
    options = {"schedule": schedule, "number": number}
    return factory(data, initial=initial, prefix="row", form_kwargs=options)
