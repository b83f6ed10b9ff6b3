from copy import copy
from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _, gettext_lazy

from core.words import side_in_words, uncapitalised
from ladder.kinds.matches import turned_sets
from ladder.models import Ladder
from laureate.web.editing import EditingForm
from laureate.web.forms import LocalTimeField, offer
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.results.fields import form_field, unless_untouched
from laureate.web.results.matches import hide_draw, match_fields
from matchmaking.matches import duelling_ladders
from matchmaking.models import LONGEST_OBJECTION, Match, Report
from players.models import Player


class InvitationForm(forms.Form):
    opponent = PlayerField(label=gettext_lazy("Opponent"))
    ladder = forms.ModelChoiceField(
        Ladder.objects.none(), label=gettext_lazy("Ladder"), widget=forms.RadioSelect
    )
    rated = forms.BooleanField(
        label=gettext_lazy("Rated"),
        required=False,
        help_text=gettext_lazy("An unrated game goes into your rivalry, but moves no rating."),
    )

    def __init__(self, *args: Any, opponent: Player | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if opponent:
            del self.fields["opponent"]
        self.ladders = duelling_ladders()
        field: Any = self.fields["ladder"]
        field.queryset = Ladder.objects.filter(pk__in=[ladder.pk for ladder in self.ladders])
        asked = [ladder for ladder in self.ladders if ladder.slug == self.initial.get("ladder")]
        self.initial["ladder"] = next(iter(asked or self.ladders), None)
        for ladder in self.ladders:
            if str(ladder.pk) == self.data.get("ladder"):
                pick_on(ladder, self)


class FriendForm(forms.Form):
    friend = PlayerField(label=gettext_lazy("Friend"))

    def __init__(self, *args: Any, ladder: Ladder, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        pick_on(ladder, self)


class ResultForm(EditingForm):
    """The result of a match, in the words of one side, or of an organiser if `side` is 0."""

    outcome = forms.ChoiceField(
        label=gettext_lazy("Result"),
        widget=forms.RadioSelect,
        error_messages={"required": gettext_lazy("Choose the result.")},
    )
    played_at = LocalTimeField(
        label=gettext_lazy("When did it end?"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        help_text=gettext_lazy("Leave this empty if it was just now."),
    )
    despite_scores = forms.BooleanField(
        label=gettext_lazy("Keep this result all the same"), required=False
    )

    def __init__(self, *args: Any, match: Match, side: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.match, self.side, kind = match, side, match.ladder.kind
        names = dict(enumerate(map(side_in_words, match.teams), 1))
        self.names = names or {1: str(match.player1), 2: _("My opponent")}
        self.sides = sorted(self.names, key=lambda each: each != side)
        self.of_seats = kind.typed(kind.seat_fields)
        self.details = {field.name: form_field(field) for field in kind.typed(kind.game_fields)}
        outcomes, starters = [], [(0, _("Not sure"))]
        for each in self.sides:
            is_own, name = each == side and not match.has_teams, self.names[each]
            outcomes.append((f"side{each}", _("I won") if is_own else _("%s won") % name))
            starters.append((each, _("I did") if is_own else str(name)))
            for field in self.of_seats:
                # Translators: labels for a score or a pick. A colon saves you from declining.
                label = _("My %(figure)s") if is_own else _("%(name)s’s %(figure)s")
                label %= {"name": name, "figure": uncapitalised(_(field.label))}
                self.details[f"{field.name}{each}"] = form_field(field, label=label)
        self.details |= match_fields(kind, _("my points") if side else self.names[1])
        self.fields.update(self.details)
        offer(self.fields["outcome"], [*outcomes, ("draw", _("Draw"))])
        offer(self.fields["first"], starters)
        if earlier := getattr(match, "report", None):
            self.initial.update(
                earlier.details, outcome=earlier.outcome, played_at=earlier.played_at
            )
        if not earlier or side not in (0, earlier.side):
            del self.fields["version"]  # This form replaces nothing.
        self._suit_matches()

    def _suit_matches(self) -> None:
        kind = self.match.ladder.kind
        hide_draw(self.fields["outcome"], kind, self.initial.get("outcome"))
        self.fields["outcome"].required = not self["sets"].data
        self.use_required_attribute = False  # Sets can stand in for the result.
        self.initial["sets"] = self._turned(self.initial.get("sets", ""))
        if "outcome" not in self.initial:
            # An unsent report has no opponent yet.
            reporter = self.match.players[1] if self.side == 2 else self.match.player1
            own = Match.objects.of(reporter)
            reports = Report.objects.filter(match__in=own.filter(ladder=self.match.ladder))
            last = reports.order_by("pk").last()
            self.initial["length"] = (last.details if last else {}).get("length", kind.usual_length)

    def _turned(self, sets: str) -> str:
        """Players type their own points first, and side 1's are stored first."""
        return turned_sets(sets) if self.side == 2 else sets

    def clean_sets(self) -> str:
        return self._turned(self.cleaned_data["sets"])

    def edited(self) -> Any:
        return self.match.report.pk, self.match.report.objection

    def figures(self) -> list[list[forms.BoundField]]:
        """A row for each of a seat's fields, with one's own first."""
        return [[self[f"{field.name}{side}"] for side in self.sides] for field in self.of_seats]

    def facts(self) -> list[forms.BoundField]:
        """The game's own fields, except those that have a place of their own on the page."""
        placed = ("first", "length", "sets", "note")
        return [self[name] for name in self.details if not (name[-1].isdigit() or name in placed)]

    def clean_played_at(self) -> datetime:
        typed: datetime | None = self.cleaned_data["played_at"]
        for exact in (self.initial.get("played_at"), self.match.agreed_at):
            typed = unless_untouched(typed, exact)
        return typed or timezone.now()

    def as_report(self) -> Report:
        data = self.cleaned_data
        details = {name: data[name] for name in self.details}
        report = Report(
            side=self.side, played_at=data["played_at"], outcome=data["outcome"], details=details
        )
        # A report's match points back at it, and a refused report must not show on the page.
        report.match = copy(self.match)
        by_sets = self.match.ladder.kind.outcome_by_scores
        report.outcome = report.outcome or by_sets(report.as_draft())
        return report


class RulingForm(ResultForm):
    apart_from = forms.CharField(required=False)


class PlayedGameForm(ResultForm):
    opponent = PlayerField(
        label=gettext_lazy("Opponent"),
        help_text=gettext_lazy("A game against an AI player is logged at once, unrated."),
    )
    kind = forms.ChoiceField(
        label=gettext_lazy("Kind of game"),
        choices={
            "rated": gettext_lazy("Rated"),
            "unrated": gettext_lazy("Unrated"),
            "local": gettext_lazy("Local: on one device, unrated"),
        },
        initial="rated",
        widget=forms.RadioSelect,
    )
    is_another = forms.BooleanField(
        label=gettext_lazy("This is another game. Report it too."), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        pick_on(self.match.ladder, self)

    def as_report(self) -> Report:
        kind = self.cleaned_data["kind"]
        self.match.player2 = self.cleaned_data["opponent"].player
        self.match.origin = Match.Origin.LOCAL if kind == "local" else Match.Origin.TABLE
        self.match.is_rated = kind == "rated"
        return super().as_report()


class AnswerForm(forms.Form):
    """What goes with the button that a player has pressed."""

    report = forms.IntegerField(required=False)
    apart_from = forms.CharField(required=False)
    objection = forms.CharField(required=False, max_length=LONGEST_OBJECTION)
