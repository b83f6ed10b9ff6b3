from django.urls import path

from laureate.web.matchmaking import disputes, invitations, matches, queue

urlpatterns = [
    path("play/", queue.find_game, name="find_game"),
    path("play/invite/", invitations.invite_anybody, name="invite"),
    path("ladders/<slug:slug>/queue/", queue.wait, name="queue"),
    path("ladders/<slug:slug>/report/", invitations.report_played, name="report_played"),
    path("players/<slug:slug>/challenge/", invitations.challenge, name="challenge"),
    path("matches/<int:pk>/", matches.show, name="match"),
    path("matches/<int:pk>/news/", matches.news, name="match_news"),
    path("matches/<int:pk>/answer/", matches.answer, name="answer_match"),
    path("desk/disputes/", disputes.listing, name="disputes"),
    path("desk/disputes/<int:pk>/", disputes.rule, name="dispute"),
]
