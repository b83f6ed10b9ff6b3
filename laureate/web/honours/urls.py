from django.urls import path

from laureate.web.honours import reviews, views

REVIEW = "players/<slug:slug>/seasons/<slug:ladder_slug>/<slug:season_slug>/"

urlpatterns = [
    path("ladders/<slug:slug>/honours/", views.roll_of_honour, name="roll_of_honour"),
    path("players/<slug:slug>/honours/", views.player_honours, name="player_honours"),
    path(REVIEW, reviews.season_review, name="season_review"),
    path(f"{REVIEW}card.png", reviews.review_image, name="review_image"),
]
