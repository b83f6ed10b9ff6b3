"""The page on which a Mafia ladder's roles are renamed, added and removed."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy as _

from core.once import submitted_once
from core.refusals import Refusal
from ladder.actions.settings import change_settings
from ladder.kinds.roles import LONGEST_ROLE_NAME, TEAMS, USUAL_NAMES, Role, roles_in
from ladder.models import Ladder
from laureate.web.access import organised_ladder
from laureate.web.editing import EditingForm
from laureate.web.forms import FormWithRows, label_by_number, offer
from laureate.web.jobs import show_preview
from laureate.web.results.fields import translated

SPARE_ROWS = 3


class RoleForm(forms.Form):
    name = forms.CharField(label=_("Role"), max_length=LONGEST_ROLE_NAME, required=False)
    team = forms.ChoiceField(label=_("Team"), choices=translated(TEAMS), required=False)
    is_key = forms.BooleanField(label=_("Key role"), required=False)

    def __init__(self, data: Any, number: int, stored: Role | None) -> None:
        shown = stored._asdict() | {"name": stored.label} if stored else {}
        if stored and stored.is_removed:
            shown["name"] = ""
        super().__init__(data, prefix=f"role{number}", initial=shown)
        self.stored = stored
        hint = stored.label if stored else gettext("New role")
        self.fields["name"].widget.attrs["placeholder"] = hint
        if stored and not stored.side:
            offer(self.fields["team"], [(stored.team, gettext("Neither"))])
            self.fields["team"].disabled = self.fields["is_key"].disabled = True
        label_by_number(self, number)

    def role(self) -> Role:
        role = Role(self.stored.key if self.stored else "", **self.cleaned_data)
        if self.stored and not role.name:
            return self.stored._replace(is_removed=True)
        is_usual = role.key in USUAL_NAMES and role.name == Role(role.key).label
        return role._replace(name="") if is_usual else role


class RolesForm(EditingForm, FormWithRows):
    """A removed role keeps its row, without a name, so that it can come back."""

    rows: list[RoleForm]

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        super().__init__(data, initial={"roles": ladder.settings["roles"]})
        stored = [*roles_in(ladder.settings), *[None] * SPARE_ROWS]
        self.rows = [RoleForm(data, number, role) for number, role in enumerate(stored, 1)]

    @property
    def used_rows(self) -> list[RoleForm]:
        return [row for row in self.rows if row.stored or row.cleaned_data["name"]]

    def show(self, refusal: Refusal) -> None:
        if refusal.seat is None:
            self.add_error(None, refusal.message)
        else:
            self.used_rows[refusal.seat].add_error("name", refusal.message)


@login_required
@submitted_once
def ladder_roles(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    if "roles" not in ladder.settings:
        raise Http404(gettext("Games on this ladder have no roles."))
    form = RolesForm(ladder, request.POST or None)
    if form.is_valid():
        try:
            return show_preview(
                request,
                change_settings,
                gettext("Change the roles"),
                ladders=[ladder],
                back=request.path,
                ladder=ladder.pk,
                settings={"roles": [row.role()._asdict() for row in form.used_rows]},
            )
        except Refusal as refusal:
            form.show(refusal)
    return render(request, "organising/roles.html", {"ladder": ladder, "form": form})
