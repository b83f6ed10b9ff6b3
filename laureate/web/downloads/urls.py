from django.urls import path, register_converter
from django.urls.converters import StringConverter

from laureate.web.downloads import views


class FormatConverter(StringConverter):
    regex = "csv|xlsx"


register_converter(FormatConverter, "sheet")

urlpatterns = [
    path(
        "ladders/<slug:slug>/leaderboard.<sheet:format>",
        views.leaderboard,
        name="export_leaderboard",
    ),
    path("ladders/<slug:slug>/games.<sheet:format>", views.games, name="export_games"),
    path("ladders/<slug:slug>/starting-ratings.<sheet:format>", views.starts, name="export_starts"),
    path(
        "tournaments/<slug:slug>/table.<sheet:format>", views.tournament, name="export_tournament"
    ),
]
