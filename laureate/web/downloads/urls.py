from django.urls import path, register_converter
from django.urls.converters import StringConverter

from laureate.web.downloads.views import (
    games,
    games_pgn,
    honours,
    leaderboard,
    starts,
    tournament,
    tournament_pgn,
    tournament_trf,
)


class FormatConverter(StringConverter):
    regex = "csv|xlsx"


register_converter(FormatConverter, "sheet")

urlpatterns = [
    path("ladders/<slug:slug>/leaderboard.<sheet:format>", leaderboard, name="export_leaderboard"),
    path("ladders/<slug:slug>/games.<sheet:format>", games, name="export_games"),
    path("ladders/<slug:slug>/honours.<sheet:format>", honours, name="export_honours"),
    path("ladders/<slug:slug>/starting-ratings.<sheet:format>", starts, name="export_starts"),
    path("tournaments/<slug:slug>/table.<sheet:format>", tournament, name="export_tournament"),
    path("ladders/<slug:slug>/games.pgn", games_pgn, name="export_pgn"),
    path("tournaments/<slug:slug>/games.pgn", tournament_pgn, name="export_tournament_pgn"),
    path("tournaments/<slug:slug>/report.trf", tournament_trf, name="export_trf"),
]
