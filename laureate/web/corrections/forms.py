"""The forms on a player's organising page. Each checks its input and then does its one thing."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy as _, ngettext

from core.refusals import Refusal
from desk.merging import merge_players
from ladder.access import ladders_of, may_change_player
from ladder.actions.external_ids import set_external_id
from ladder.actions.names import add_player_name, move_name, remove_name, split_games
from ladder.actions.players import rename_player, set_ai
from ladder.actions.voiding import void_games_of
from ladder.external_ids import external_ids_for
from ladder.models import Change, Game, Ladder
from ladder.models.external_id import LONGEST_ACCOUNT_ID
from laureate.web.access import account_of
from laureate.web.editing import EditingForm
from laureate.web.forms import ReasonForm
from laureate.web.jobs import show_preview
from laureate.web.pickers import PlayerField
from players.lookup import match_names
from players.models import Name, Player
from players.spelling import LONGEST_NAME

MOST_TYPED_GAMES = 5000


def require_right_to(request: HttpRequest, player: Player) -> None:
    if not may_change_player(request.user, player):
        raise PermissionDenied(_lacking_right(player))


def _lacking_right(player: Player) -> str:
    message = gettext("Changing %s takes the right to every ladder that they are on.")
    return message % player


class PlayerForm(forms.Form):
    """Several share a page. The button that was pressed says which of them has been sent."""

    key: ClassVar[str]

    def __init__(self, request: HttpRequest, player: Player, **initial: Any) -> None:
        self.request, self.player, self.by = request, player, account_of(request)
        is_sent = request.POST.get("do") == self.key
        super().__init__(
            request.POST if is_sent else None, initial=initial, auto_id=f"{self.key}_%s"
        )
        self.prepare()

    def prepare(self) -> None:
        """Fits the fields to the player."""

    def submit(self) -> HttpResponse:
        raise NotImplementedError

    def done(self, change: Change, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect("manage_player", change.players.get().slug)

    def preview(self, write: Any, title: str, **values: Any) -> HttpResponse:
        ladders = ladders_of(self.player)
        back = self.request.get_full_path()
        return show_preview(self.request, write, title, ladders=ladders, back=back, **values)

    def other_player(self) -> tuple[int | str, str]:
        """The id of the player in the field `to`, or a new player's name, and what to call them."""
        chosen = self.cleaned_data["to"]
        if not isinstance(chosen, Name):
            return str(chosen), str(chosen)
        if not may_change_player(self.by, chosen.player):
            raise Refusal(_lacking_right(chosen.player), "to")
        return chosen.player_id, str(chosen.player)

    def offer_further_names(self) -> None:
        names = self.player.names.exclude(kind=Name.Kind.MAIN).order_by("search")
        self.fields["name"].queryset = names  # type: ignore[attr-defined]


class Rename(EditingForm, PlayerForm):
    key = "rename"
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)
    qualifier = forms.CharField(
        label=_("Qualifier"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=_("Optional. It tells namesakes apart, as a town would."),
    )
    reason = ReasonForm.base_fields["reason"]

    def prepare(self) -> None:
        self.initial = {"name": self.player.name, "qualifier": self.player.qualifier}

    def submit(self) -> HttpResponse:
        change = rename_player(self.player, **self.cleaned_data, by=self.by)
        return self.done(change, gettext("The player has been renamed."))


class SetExternalId(EditingForm, PlayerForm):
    key = "external_id"
    external_id = forms.CharField(
        label=_("Account id"), max_length=LONGEST_ACCOUNT_ID, required=False, strip=False
    )

    def prepare(self) -> None:
        own, *self.merged = external_ids_for(self.by, [self.player.pk]).get(self.player.pk, [""])
        self.initial = {"external_id": own}

    def submit(self) -> HttpResponse:
        change = set_external_id(self.player, self.cleaned_data["external_id"], by=self.by)
        if change is None:
            raise Refusal(gettext("Nothing has changed."), "external_id")
        return self.done(change, gettext("The account id has been saved."))


class AddName(PlayerForm):
    key = "add"
    name = forms.CharField(label=_("Another name"), max_length=LONGEST_NAME)
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=[
            (Name.Kind.ALIAS, _("Alias: another spelling, or a nickname")),
            (Name.Kind.CHARACTER, _("Character: shown in the games played as it")),
        ],
        initial=Name.Kind.ALIAS,
        widget=forms.RadioSelect,
    )

    def submit(self) -> HttpResponse:
        text = self.cleaned_data["name"]
        change = add_player_name(self.player, text, self.cleaned_data["kind"], by=self.by)
        if len(match_names([text])[text]) > 1:
            warning = gettext(
                "Another player has this character too, so forms will ask who is meant."
            )
            messages.warning(self.request, warning)
        return self.done(change, gettext("The name has been added."))


class RemoveName(PlayerForm):
    key = "remove"
    name = forms.ModelChoiceField(Name.objects.none())

    def prepare(self) -> None:
        self.offer_further_names()

    def submit(self) -> HttpResponse:
        change = remove_name(self.cleaned_data["name"], by=self.by)
        return self.done(change, gettext("The name has been removed. Its games have stayed."))


class MoveName(PlayerForm):
    key = "move"
    name = forms.ModelChoiceField(Name.objects.none(), label=_("Name to move"), empty_label=None)
    to = PlayerField(
        label=_("Give it to"),
        may_create=True,
        required=False,
        help_text=_("Leave this empty to make it a new player of that name."),
    )

    def prepare(self) -> None:
        self.offer_further_names()

    def submit(self) -> HttpResponse:
        name = self.cleaned_data["name"]
        to, label = self.other_player() if self.cleaned_data["to"] else (None, _("a new player"))
        title = gettext("Move “%(name)s” from %(player)s to %(other)s")
        title %= {"name": name, "player": self.player, "other": label}
        return self.preview(move_name, title, player=self.player.pk, name=name.pk, to=to)


class Merge(PlayerForm):
    key = "merge"
    to = PlayerField(label=_("Merge into"))

    def submit(self) -> HttpResponse:
        to, label = self.other_player()
        title = gettext("Merge %(player)s into %(other)s") % {"player": self.player, "other": label}
        return self.preview(merge_players, title, source=self.player.pk, target=to)


class Split(PlayerForm):
    key = "split"
    to = PlayerField(label=_("Really played by"), may_create=True)
    games = forms.CharField(
        label=_("Further games"),
        required=False,
        help_text=_("The numbers of games that are not on this page, such as 12, 40, 41."),
    )

    @cached_property
    def chosen(self) -> list[str]:
        """What was ticked or typed, unchecked."""
        sent = self.request.POST
        return re.findall(r"[^\s,;#]+", " ".join([*sent.getlist("game"), sent.get("games", "")]))

    def turn_to(self, games: Iterable[Game]) -> None:
        """Ticks that have no box on this page go on as further games."""
        boxes = {str(game.pk) for game in games}
        further = ", ".join(word for word in dict.fromkeys(self.chosen) if word not in boxes)
        self.initial = {"to": self.request.POST.get("to"), "games": further}

    def clean_games(self) -> list[int]:
        typed = self.chosen
        if len(typed) > MOST_TYPED_GAMES:
            raise forms.ValidationError(
                ngettext(
                    "Move at most %d game at once.",
                    "Move at most %d games at once.",
                    MOST_TYPED_GAMES,
                )
                % MOST_TYPED_GAMES
            )
        for word in typed:
            if not re.fullmatch(r"[0-9]{1,9}", word):
                raise forms.ValidationError(gettext("“%s” is not a game’s number.") % word[:20])
        return sorted(set(map(int, typed)))

    def submit(self) -> HttpResponse:
        games, (to, label) = self.cleaned_data["games"], self.other_player()
        title = ngettext(
            "Move %(count)d game from %(player)s to %(other)s",
            "Move %(count)d games from %(player)s to %(other)s",
            len(games),
        ) % {"count": len(games), "player": self.player, "other": label}
        return self.preview(split_games, title, player=self.player.pk, games=games, to=to)


class VoidGames(PlayerForm):
    key = "void"
    ladder = forms.ModelChoiceField(
        Ladder.objects.none(), label=_("On"), empty_label=_("Every ladder"), required=False
    )

    def prepare(self) -> None:
        self.fields["ladder"].queryset = ladders_of(self.player)  # type: ignore[attr-defined]

    def submit(self) -> HttpResponse:
        ladder = self.cleaned_data["ladder"]
        title = (
            gettext("Void all games of %(player)s on %(ladder)s")
            if ladder
            else gettext("Void all games of %(player)s")
        ) % {"player": self.player, "ladder": ladder}
        return self.preview(void_games_of, title, player=self.player.pk, ladder=ladder)


class MarkAi(PlayerForm):
    key = "ai"
    is_ai = forms.BooleanField(required=False)

    def submit(self) -> HttpResponse:
        is_ai = self.cleaned_data["is_ai"]
        title = gettext("Mark %s as an AI") if is_ai else gettext("Mark %s as a person")
        return self.preview(set_ai, title % self.player, player=self.player.pk, is_ai=is_ai)
