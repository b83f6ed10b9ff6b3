"""What every request about a tournament starts with."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from ladder.kinds.checks import LAST_ROUND
from laureate.web.access import require_organiser
from tournaments.models import Tournament


def tournament_at(slug: str) -> Tournament:
    return get_object_or_404(Tournament.objects.select_related("ladder"), slug=slug)


def organised_tournament(request: HttpRequest, slug: str) -> Tournament:
    tournament = tournament_at(slug)
    require_organiser(request, tournament.ladder)
    return tournament


def check_round(number: int) -> None:
    if number > LAST_ROUND:
        raise Http404(_("No tournament has that many rounds."))
