from django.urls import include, path, re_path

from laureate.api import reference
from laureate.api.resources import (
    careers,
    changes,
    games,
    ladders,
    players,
    queue,
    receipts,
    tournaments,
)

version_1 = [
    path("", reference.Index.as_view()),
    path("docs/", reference.docs, name="api_docs"),
    path("docs/console/", reference.console, name="api_console"),
    path("schema/", reference.Schema.as_view(), name="api_schema"),
    path("ladders/", ladders.Ladders.as_view(), name="api_ladders"),
    path("ladders/<slug:slug>/", ladders.OneLadder.as_view()),
    path("ladders/<slug:slug>/rules/", ladders.Rules.as_view()),
    path("ladders/<slug:slug>/leaderboard/", ladders.Leaderboards.as_view()),
    path("ladders/<slug:slug>/odds/", receipts.Odds.as_view()),
    path("ladders/<slug:slug>/queue/", queue.Queue.as_view()),
    path("ladders/<slug:slug>/queue/<slug:player>/", queue.QueuePlace.as_view()),
    path("pairings/<int:id>/result/", queue.PairingResults.as_view()),
    path("games/", games.Games.as_view()),
    path("games/batch/", games.Batches.as_view()),
    path("games/<int:id>/", games.OneGame.as_view()),
    path("games/<int:id>/receipt/", receipts.Receipts.as_view()),
    path("games/<int:id>/restore/", games.Restorations.as_view()),
    path("games/<int:id>/handover/", games.Handovers.as_view()),
    path("players/", players.Players.as_view()),
    path("players/<slug:slug>/", players.OnePlayer.as_view()),
    path("players/<slug:slug>/names/", players.Names.as_view()),
    path("players/<slug:slug>/names/<int:id>/", players.OneName.as_view()),
    path("players/<slug:slug>/history/", careers.History.as_view()),
    path("players/<slug:slug>/records/", careers.Records.as_view()),
    path("players/<slug:slug>/rivals/", careers.Rivals.as_view()),
    path("rivalries/<slug:slug>/<slug:other>/", careers.OneRivalry.as_view()),
    path("rivalries/<slug:slug>/<slug:other>/games/", games.Meetings.as_view()),
    path("tournaments/", tournaments.Tournaments.as_view()),
    path("tournaments/<slug:slug>/", tournaments.OneTournament.as_view()),
    path("tournaments/<slug:slug>/table/", tournaments.Tables.as_view()),
    path("tournaments/<slug:slug>/boards/", tournaments.Boards.as_view()),
    path("tournaments/<slug:slug>/entries/", tournaments.Entries.as_view()),
    path("tournaments/<slug:slug>/entries/<slug:player>/", tournaments.OneEntry.as_view()),
    path("changes/", changes.Changes.as_view()),
    path("imports/<int:id>/games/", games.ImportedGames.as_view()),
    re_path("", reference.Nowhere.as_view()),
]

urlpatterns = [path("api/v1/", include(version_1))]
