"""A player's season in review, as a page and as a picture."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page

from ladder.models import Ladder
from ladder.ratings.reviews import Review, review_of
from ladder.seasons import season_called
from laureate.web.middleware import club_of
from laureate.web.pages.reading import moved_to, reading
from laureate.web.sharing.review_card import ReviewCard, draw
from players.lookup import player_at


def _review_at(slug: str, ladder_slug: str, season_slug: str) -> Review:
    ladder = get_object_or_404(Ladder, slug=ladder_slug)
    if not (season := season_called(ladder, season_slug)):
        raise Http404(_("This ladder has no such season."))
    if review := review_of(player_at(slug), season):
        return review
    raise Http404(_("This player has no rated game in that season."))


@reading
def season_review(request: HttpRequest, slug: str, **season: str) -> HttpResponse:
    review = _review_at(slug, **season)
    if review.player.slug != slug:
        return moved_to(request, "season_review", review.player.slug, *season.values())
    image = reverse("review_image", args=[slug, review.season.ladder.slug, review.season.slug])
    context = {
        "review": review,
        "player": review.player,
        "season": review.season,
        "ladder": review.season.ladder,
        "card": ReviewCard.of(review, str(club_of(request))),
        "image_url": request.build_absolute_uri(image),
        "is_pending": review.season.ladder.stale_marks.exists(),
    }
    return render(request, "honours/review.html", context)


# Asked for afresh each time, so that a correction or an erasure shows at once.
@cache_control(private=True, no_cache=True)
@conditional_page
@reading
def review_image(request: HttpRequest, **path: str) -> HttpResponse:
    card = ReviewCard.of(_review_at(**path), str(club_of(request)))
    return HttpResponse(draw(card), content_type="image/png")
