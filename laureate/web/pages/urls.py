from django.urls import path

from laureate.web.pages import (
    accuracy,
    game,
    games,
    home,
    leaderboard,
    profile,
    rivalry,
    rules,
    search,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("ladders/<slug:slug>/", leaderboard.leaderboard, name="ladder"),
    path("ladders/<slug:slug>/games/", games.ladder_games, name="ladder_games"),
    path("ladders/<slug:slug>/rules/", rules.rules, name="ladder_rules"),
    path("ladders/<slug:slug>/accuracy/", accuracy.accuracy, name="accuracy"),
    path("ladders/<slug:slug>/tuning/", accuracy.tuning, name="tuning"),
    path("ladders/<slug:slug>/tuning/<uuid:pk>/", accuracy.preview_tuning, name="preview_tuning"),
    path("players/", search.players, name="players"),
    path("players/<slug:slug>/", profile.profile, name="player"),
    path("players/<slug:slug>/graph.json", profile.graph, name="player_graph"),
    path("players/<slug:slug>/compare/", rivalry.compare, name="compare"),
    path("games/<int:pk>/", game.game, name="game"),
    path("rivalries/<slug:slug>/<slug:other>/", rivalry.rivalry, name="rivalry"),
    path("rivalries/<slug:slug>/<slug:other>/graph.json", rivalry.graph, name="rivalry_graph"),
]
