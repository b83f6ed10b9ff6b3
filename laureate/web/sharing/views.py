from typing import Any

from csp.decorators import csp_replace
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt

from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.rivalries import rivalry_between
from ladder.scopes import Scope
from ladder.seasons import CURRENT, season_among, seasons_of
from laureate.web.forms import offer, understood
from laureate.web.middleware import club_of
from laureate.web.pages.players import chosen_ladder, pair_at
from laureate.web.pages.reading import reading
from laureate.web.sharing.card import Card, draw

USUAL_ROWS, MOST_ROWS = 10, 100
FRAME_PIXELS, ROW_PIXELS = 116, 36  # As in static/css/embed.css.


# Asked for afresh each time, so that a correction or an erasure shows at once.
@cache_control(private=True, no_cache=True)
@reading
def rivalry_image(request: HttpRequest, slug: str, other: str) -> HttpResponse:
    rivalry = rivalry_between(*pair_at(slug, other), chosen_ladder(request))
    return HttpResponse(draw(Card.of(rivalry, str(club_of(request)))), content_type="image/png")


class EmbedForm(forms.Form):
    rows = forms.IntegerField(label=_("Players shown"), min_value=1, max_value=MOST_ROWS)
    theme = forms.ChoiceField(
        label=_("Colours"),
        choices={"light": _("Light"), "dark": _("Dark"), "auto": _("As the visitor prefers")},
    )
    season = forms.ChoiceField(label=_("Season"), required=False)

    USUAL = {"rows": USUAL_ROWS, "theme": "light"}

    def __init__(self, request: HttpRequest, ladder: Ladder) -> None:
        super().__init__(self.USUAL | request.GET.dict())
        self.seasons = seasons_of(ladder)
        named = [(season.slug, str(season)) for season in reversed(self.seasons)]
        usual = [("", _("All time")), (CURRENT, _("Always the latest season"))]
        offer(self.fields["season"], [*usual, *named])

    @property
    def chosen(self) -> dict[str, Any]:
        """With the usual value in place of any that is refused."""
        return self.USUAL | {name: value for name, value in understood(self).items() if value}


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
@reading
def ladder_embed(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    form = EmbedForm(request, ladder)
    chosen = form.chosen
    season = season_among(form.seasons, chosen.get("season", ""))
    rows = Leaderboard(Scope(ladder, season))[: chosen["rows"]]
    context = {"ladder": ladder, "season": season, "rows": rows, "theme": chosen["theme"]}
    return render(request, "sharing/embed.html", context)


@reading
def ladder_share(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    form = EmbedForm(request, ladder)
    address = request.build_absolute_uri(reverse("ladder_embed", args=[slug], query=form.chosen))
    height = FRAME_PIXELS + ROW_PIXELS * form.chosen["rows"]
    frame = render_to_string(
        "sharing/frame.html", {"ladder": ladder, "address": address, "height": height}
    )
    return render(request, "sharing/share.html", {"ladder": ladder, "form": form, "frame": frame})
