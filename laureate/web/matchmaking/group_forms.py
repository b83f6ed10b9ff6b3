"""The forms for a report with a row for each player, on a ladder for more than two."""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy, deepcopy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.refusals import Refusal
from ladder.kinds.drafts import MOST_SEATS
from ladder.models import Game, Ladder
from laureate.web.editing import EditingForm
from laureate.web.forms import offer, refusals_shown_on
from laureate.web.matchmaking.forms import PlayedGameForm
from laureate.web.pickers import PlayerField
from laureate.web.results.fields import form_field, unless_untouched
from laureate.web.results.seats import FormWithSeats, SeatForm, Values
from matchmaking.models import Match, Report, ReportedSeat
from players.models import Player

FIGURES = ("place", "score", "team")


class ReportedSeatForm(SeatForm):
    player = PlayerField(label=_("Player"), required=False)  # Only organisers add players.
    team = forms.IntegerField(label=_("Team"), min_value=1, max_value=MOST_SEATS, required=False)

    def suit_kind(self) -> None:
        for name in self.fields.keys() - FIGURES:
            self.fields[name].widget.attrs["placeholder"] = self.fields[name].label

    @property
    def figures(self) -> list[forms.BoundField]:
        """The short inputs that stand beside the name."""
        return [self[name] for name in FIGURES]


class GroupReportForm(EditingForm, FormWithSeats):
    """A group's result: a new one, a change by its reporter, or an organiser's version."""

    layout = "matchmaking/group_fields.html"
    seat_form = ReportedSeatForm
    first_rows = further_rows = 4

    apart_from = forms.CharField(required=False)

    def __init__(self, data: QueryDict | None, *, match: Match) -> None:
        super().__init__(data)
        self.match, self.ladder, kind = match, match.ladder, match.ladder.kind
        self.asks_about_scores = False
        shared = ["played_at", "despite_scores", "is_another", *([] if match.pk else ["kind"])]
        self.fields.update({name: deepcopy(PlayedGameForm.base_fields[name]) for name in shared})
        self.details = {field.name: form_field(field) for field in kind.typed(kind.game_fields)}
        self.fields.update(self.details)
        starters = [_("Not sure"), _("The first side listed"), _("The second side listed")]
        offer(self.fields["first"], enumerate(starters))
        if earlier := getattr(match, "report", None):
            self.initial.update(earlier.details, played_at=earlier.played_at)
        if not match.pk:
            del self.fields["version"]  # This form replaces nothing.

        seats = _as_reported(match) if match.pk else _last_table(match.ladder, match.player1)
        self.make_rows(seats)
        if "more" in self.data:
            self.initial, self.is_bound = self.typed_with_more_rows(), False
            self.make_rows(self.initial["seats"])

    def edited(self) -> Any:
        report = getattr(self.match, "report", None)
        return report and report.pk, [(s.player_id, s.objection) for s in self.match.lineup]

    @property
    def facts(self) -> list[forms.BoundField]:
        return [self[name] for name in self.details]

    @property
    def has_occasion(self) -> bool:
        """Whether the fields that are folded away hold anything to see."""
        told = (field.value() for field in (self["played_at"], *self.facts))
        is_rated = self.data.get("kind", "rated") == "rated"
        return not is_rated or any(value not in (None, "", 0, "0") for value in told)

    def _lineup(self) -> Iterator[ReportedSeat]:
        sides: dict[object, int] = {}
        for position, row in enumerate(self.taken_rows):
            details = row.details()
            side = sides.setdefault(details.pop("team") or row, len(sides) + 1)
            player = row.cleaned_data["player"].player
            yield ReportedSeat(player=player, position=position, side=side, details=details)

    def as_report(self) -> Report:
        data = self.cleaned_data
        match = copy(self.match)  # A refused report must not show on the page.
        match.lineup = list(self._lineup())
        if kind := data.get("kind"):
            match.origin = Match.Origin.LOCAL if kind == "local" else Match.Origin.TABLE
            match.is_rated = kind == "rated"
        played_at = unless_untouched(data["played_at"], self.initial.get("played_at"))
        return Report(
            match=match,
            side=match.side_of(match.player1),
            played_at=played_at or timezone.now(),
            details={name: data[name] for name in self.details},
        )

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        with super().showing_refusals():
            try:
                yield
            except Refusal as refusal:
                self.asks_about_scores = refusal.field == "outcome"
                raise


def showing_refusals(form: forms.Form) -> AbstractContextManager[None]:
    return form.showing_refusals() if isinstance(form, GroupReportForm) else refusals_shown_on(form)


def _rows(seats: list[tuple[Player, int]]) -> list[Values]:
    """Only those who have a partner are given a team."""
    sizes = Counter(side for _player, side in seats)
    return [
        {"player": player.main_name, "team": side if sizes[side] > 1 else None}
        for player, side in seats
    ]


def _as_reported(match: Match) -> list[Values]:
    return [row | seat.details for row, seat in zip(_rows(match.sides), match.lineup, strict=True)]


def _last_table(ladder: Ladder, player: Player) -> list[Values]:
    """The people of the player's latest game here, whether it is on record or only reported."""
    match = ladder.matches.of(player).reported().in_full().order_by("pk").last()
    games = Game.objects.played_by(player).filter(ladder=ladder, is_void=False)
    game = games.with_seats().order_by("-played_at", "-sequence").first()
    if match and not (game and game.played_at > match.report.played_at):
        seats = match.sides
    else:
        seats = [(seat.player, seat.side) for seat in game.lineup] if game else [(player, 1)]
    return _rows([(each, side) for each, side in seats if not each.is_erased])
