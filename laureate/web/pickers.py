"""The form field for choosing a player by any of their names."""

from typing import Any

from django import forms
from django.http import HttpRequest, JsonResponse
from django.urls import reverse_lazy
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core.refusals import Refusal
from ladder.actions.ladder_names import LadderNames
from ladder.actions.naming import NewName
from ladder.models import Ladder
from players.lookup import UnknownName, match_names, near_matches, unambiguous
from players.models import Name
from players.spelling import LONGEST_NAME, name_key, search_key, tidy_name

OPTIONS_SHOWN = 8
NEW = "+ "  # Typed before a name, this asks for a new player.


class PlayerInput(forms.TextInput):
    class Media:
        css = {"all": ["css/picker.css"]}
        js = [forms.widgets.Script("js/picker.js", defer=True)]

    def format_value(self, value: Any) -> str | None:
        return unambiguous([value])[0] if isinstance(value, Name) else super().format_value(value)


class PlayerField(forms.CharField):
    """Cleans to a `Name`, or to None if left empty. With `may_create`, also to a `NewName`.

    It is a plain text box without JavaScript. Pages that use it need `{{ form.media }}`.
    """

    widget = PlayerInput
    ladder: Ladder | None = None  # See `pick_on`.

    def __init__(self, *, may_create: bool = False, **kwargs: Any) -> None:
        self.may_create = may_create
        super().__init__(max_length=3 * LONGEST_NAME, **kwargs)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return super().widget_attrs(widget) | {
            "autocomplete": "off",
            "autocorrect": "off",
            "spellcheck": "false",
            "data-picker": reverse_lazy("player_options"),
            "data-may-create": self.may_create,
        }

    def clean(self, value: Any) -> Name | NewName | None:
        text: str = super().clean(value)
        if not text:
            return None
        is_new = self.may_create and text.startswith(NEW) and not match_names([text])[text]
        try:
            text = tidy_name(text.removeprefix(NEW)) if is_new else text
            return LadderNames(self.ladder).find(text)
        except UnknownName as unknown:
            if is_new:
                return NewName(text)
            advice = _("To add a new player, write “%s”.") % (NEW + text) if self.may_create else ""
            raise forms.ValidationError(f"{unknown.message} {advice}".strip()) from None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


def pick_on(ladder: Ladder, *some: forms.BaseForm) -> None:
    """Makes the player fields of these forms read names as they are meant on this ladder."""
    for form in some:
        for field in form.fields.values():
            if isinstance(field, PlayerField):
                field.ladder, field.widget.attrs["data-ladder"] = ladder, ladder.slug


@require_safe
def player_options(request: HttpRequest) -> JsonResponse:
    """What a picker offers for the text typed so far.

    `preferred` is the option that Tab takes, and is given only where there is no doubt. `note`
    is what to say beside the field if it is left with this text.
    """
    text = request.GET.get("q", "")[: 3 * LONGEST_NAME].strip()
    asks_for_new = "create" in request.GET and text.startswith(NEW)
    typed = text.removeprefix(NEW).strip() if asks_for_new else text
    if not name_key(typed):
        return JsonResponse({"options": [], "preferred": None, "note": ""})

    here = LadderNames(Ladder.objects.filter(slug=slugify(request.GET.get("ladder", ""))).first())
    anywhere = match_names([typed])[typed]
    exact = here.narrowed(typed, anywhere)
    all_begun = names_begun_by(typed)
    begun = list(filter(here.leads_here, all_begun))
    found = [*exact, *begun, *anywhere]
    if not exact and len(begun) < OPTIONS_SHOWN:
        found += filter(here.leads_here, near_matches(typed))
    found = list(dict.fromkeys(found))[: max(OPTIONS_SHOWN, len(exact))]
    options = [
        {"value": value, "detail": _detail(name)}
        for name, value in zip(found, unambiguous(found, here.match), strict=True)
    ]
    # A full list may have been cut short of somebody else's name.
    fits_one = len(all_begun) < OPTIONS_SHOWN and len({name.player_id for name in begun}) == 1
    is_sure = len(exact) == 1 if exact else fits_one
    preferred = 0 if is_sure else None
    if "create" in request.GET and not exact:
        options.append({"value": NEW + typed, "detail": _("new player")})
        if asks_for_new or not found:
            preferred = len(options) - 1

    if len(exact) > 1:
        note = _("several have this name")
    elif exact:
        note = _detail(exact[0])
    else:
        note = _("new player") if asks_for_new else _("nobody has this name")
    return JsonResponse({"options": options, "preferred": preferred, "note": note})


def names_begun_by(typed: str) -> list[Name]:
    """Names that start with `typed`, then those with a later word that does."""
    search = search_key(typed)
    names = Name.objects.filter(player__merged_into=None, player__is_erased=False)
    names = names.select_related("player").order_by("search", "pk")
    return [
        *names.filter(search__startswith=search)[:OPTIONS_SHOWN],
        *names.filter(search__contains=f" {search}")[:OPTIONS_SHOWN],
    ]


def _detail(name: Name) -> str:
    if name.kind == Name.Kind.MAIN:
        return _("AI") if name.player.is_ai else ""
    return _("%(kind)s of %(player)s") % {"kind": name.get_kind_display(), "player": name.player}
