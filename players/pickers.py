"""The form field for choosing a player by any of their names."""

from typing import Any

from django import forms
from django.http import HttpRequest, JsonResponse
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from players.enrolment import find_or_create_name
from players.lookup import UnknownName, find_name, near_matches, unambiguous
from players.models import Name
from players.refusals import Refusal
from players.spelling import LONGEST_NAME, name_key, search_key, tidy_name

OPTIONS_SHOWN = 8
NEW = "+ "  # Typed before a name, this asks for a new player.


class NewName(str):
    """A name that nobody has yet. `named` makes its player, once the whole form is sound."""


def named(choice: Name | NewName) -> Name:
    return choice if isinstance(choice, Name) else find_or_create_name(choice)


class PlayerInput(forms.TextInput):
    class Media:
        css = {"all": ["vendor/tom-select/tom-select.min.css"]}
        js = [
            forms.widgets.Script("vendor/tom-select/tom-select.base.min.js", defer=True),
            forms.widgets.Script("js/picker.js", defer=True),
        ]

    def format_value(self, value: Any) -> str | None:
        return unambiguous([value])[0] if isinstance(value, Name) else super().format_value(value)


class PlayerField(forms.CharField):
    """Cleans to a `Name`, or to None if left empty. With `may_create`, also to a `NewName`.

    It is a plain text box without JavaScript. Pages that use it need `{{ form.media }}`.
    """

    widget = PlayerInput

    def __init__(self, *, may_create: bool = False, **kwargs: Any) -> None:
        self.may_create = may_create
        super().__init__(max_length=3 * LONGEST_NAME, **kwargs)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return super().widget_attrs(widget) | {
            "autocomplete": "off",
            "data-picker": reverse_lazy("player_options"),
            "data-may-create": self.may_create,
        }

    def clean(self, value: Any) -> Name | NewName | None:
        text: str = super().clean(value)
        if not text:
            return None
        is_new = self.may_create and text.startswith(NEW)
        try:
            text = tidy_name(text.removeprefix(NEW)) if is_new else text
            return find_name(text)
        except UnknownName as unknown:
            if is_new:
                return NewName(text)
            advice = _("To add a new player, write “%s”.") % (NEW + text) if self.may_create else ""
            raise forms.ValidationError(f"{unknown.message} {advice}".strip()) from None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


@require_safe
def player_options(request: HttpRequest) -> JsonResponse:
    """Names that hold what was typed, then near matches, and last the choice of a new player."""
    typed = request.GET.get("q", "")[:LONGEST_NAME].strip().removeprefix(NEW)
    key, search = name_key(typed), search_key(typed)
    names = Name.objects.filter(player__merged_into=None, player__is_erased=False)
    names = names.select_related("player").order_by("search")
    found = [
        *names.filter(key=key),
        *names.filter(search__startswith=search)[:OPTIONS_SHOWN],
        *names.filter(search__contains=search)[:OPTIONS_SHOWN],
    ]
    found = list(dict.fromkeys(found or near_matches(typed)))[:OPTIONS_SHOWN]
    options = [
        {"value": value, "label": value, "detail": _detail(name)}
        for name, value in zip(found, unambiguous(found), strict=True)
    ]
    if key and "create" in request.GET and all(name.key != key for name in found):
        options.append({"value": NEW + typed, "label": NEW + typed, "detail": _("new player")})
    return JsonResponse({"options": options})


def _detail(name: Name) -> str:
    if name.kind == Name.Kind.MAIN:
        return _("AI") if name.player.is_ai else ""
    return _("%(kind)s of %(player)s") % {"kind": name.get_kind_display(), "player": name.player}
