from django.urls import path

from laureate.web.pages import accuracy, games, leaderboard, players, rules

urlpatterns = [
    path("", leaderboard.home, name="home"),
    path("ladders/<slug:slug>/", leaderboard.ladder_page, name="ladder"),
    path("ladders/<slug:slug>/games/", games.ladder_games, name="ladder_games"),
    path("ladders/<slug:slug>/rules/", rules.rules, name="ladder_rules"),
    path("ladders/<slug:slug>/accuracy/", accuracy.accuracy, name="accuracy"),
    path("ladders/<slug:slug>/tuning/", accuracy.tuning, name="tuning"),
    path("ladders/<slug:slug>/tuning/<uuid:pk>/", accuracy.preview_tuning, name="preview_tuning"),
    path("players/", players.players, name="players"),
    path("players/<slug:slug>/", players.profile, name="player"),
    path("players/<slug:slug>/graph.json", players.player_graph, name="player_graph"),
    path("players/<slug:slug>/compare/", players.compare, name="compare"),
    path("games/<int:pk>/", games.game, name="game"),
    path("rivalries/<slug:slug>/<slug:other>/", players.rivalry, name="rivalry"),
    path("rivalries/<slug:slug>/<slug:other>/graph.json", players.pair_graph, name="rivalry_graph"),
]
