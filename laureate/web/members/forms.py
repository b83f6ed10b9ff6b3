from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _, gettext_lazy

from core.refusals import Refusal
from desk.member_requests import ask_for_player, is_claimable, start_as_new_player
from laureate.web.editing import EditingForm
from laureate.web.pickers import PlayerField
from players.lookup import match_names, match_own_names, spelled_alike
from players.models import Account, MemberRequest, Player
from players.spelling import LONGEST_NAME, search_key, tidy_name

NAMESAKE = "namesake"


class OwnNameForm(forms.Form):
    """The name to play under. allauth builds its sign-up form on this one.

    Only when a player has the name, or nearly, does it go on to ask whether that player is oneself.
    """

    name = forms.CharField(
        label=gettext_lazy("Your name as a player"),
        max_length=LONGEST_NAME,
        help_text=gettext_lazy(
            "Shown on the ladders. If you have played here before, use the same name."
        ),
    )
    who = forms.ChoiceField(
        label=gettext_lazy("Have you played here under this name?"),
        required=False,
        widget=forms.RadioSelect,
    )
    qualifier = forms.CharField(
        label=gettext_lazy("If not, what tells you apart?"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=gettext_lazy("Such as your town. It is shown in brackets after your name."),
    )
    field_order = ["name", "who", "qualifier"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        typed = self.data.get("name", "").strip()[:LONGEST_NAME]
        self.bearers = bearers = match_own_names([typed])[typed] if typed else []
        alike = [*match_names([typed])[typed], *spelled_alike(typed)] if search_key(typed) else []
        players = [name.player for name in (*bearers, *alike)]
        self.claimable = {str(player.pk): player for player in players if is_claimable(player)}
        if not bearers:
            del self.fields["qualifier"]
        if self.claimable:
            who: Any = self.fields["who"]
            claim = _("Yes, I am %s. An organiser will check that.")
            who.choices = [(pk, claim % player) for pk, player in self.claimable.items()]
            who.choices += [(NAMESAKE, _("No, I am somebody else."))]
        else:
            del self.fields["who"]
        if bearers and not self.claimable:
            self.fields["qualifier"].label = _("What tells you apart?")

    @property
    def claimed(self) -> Player | None:
        return self.claimable.get(self.cleaned_data.get("who", ""))

    def clean_name(self) -> str:
        return _tidied(self.cleaned_data["name"])

    def clean_who(self) -> str:
        if not self.cleaned_data["who"]:
            raise forms.ValidationError(
                _("A player has this name already. Say if that is you.")
                if self.bearers
                else _("A player has a name like this. Say if that is you.")
            )
        return str(self.cleaned_data["who"])

    def clean_qualifier(self) -> str:
        if self.claimed or self.has_error("who") or self.has_error("name"):
            return ""
        qualifier = self.cleaned_data["qualifier"] and _tidied(self.cleaned_data["qualifier"])
        label = str(Player(name=self.cleaned_data["name"], qualifier=qualifier))
        if match_own_names([label])[label]:
            message = _("Somebody is called “%s” already. Add something that tells you apart.")
            raise forms.ValidationError(message % label)
        return qualifier

    def give_to(self, account: Account) -> None:
        if self.claimed:
            ask_for_player(account, self.claimed)
        else:
            chosen = self.cleaned_data
            start_as_new_player(account, chosen["name"], chosen.get("qualifier", ""))

    def signup(self, request: HttpRequest, account: Account) -> None:
        try:
            self.give_to(account)
        except Refusal as refusal:  # The account stands, and its page asks for a name again.
            messages.warning(request, refusal.message)


def _tidied(text: str) -> str:
    try:
        return tidy_name(text)
    except Refusal as refusal:
        raise forms.ValidationError(refusal.message) from None


class NewNameForm(EditingForm):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    qualifier = forms.CharField(
        label=gettext_lazy("What tells you apart"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=gettext_lazy("Only if somebody else has the same name. Such as your town."),
    )


class FurtherNameForm(forms.Form):
    text = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    kind = forms.ChoiceField(
        label=gettext_lazy("This is"),
        choices={
            MemberRequest.Kind.ALIAS: gettext_lazy("An alias: another spelling, or a nickname"),
            MemberRequest.Kind.CHARACTER: gettext_lazy(
                "A character: games show it in place of my name"
            ),
        },
        initial=MemberRequest.Kind.ALIAS,
        widget=forms.RadioSelect,
    )


class ClaimForm(forms.Form):
    player = PlayerField(label=gettext_lazy("The name that your games are under"))
