"""What a monitor asks. It holds counts and no names, because anybody may read it."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from ladder.replay.scheduling import stale_ladders


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"stale": stale_ladders().count()})
