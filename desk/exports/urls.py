from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("ladders/<slug:slug>/leaderboard.<str:format>", home, name="export_leaderboard"),
    path("ladders/<slug:slug>/games.<str:format>", home, name="export_games"),
    path("tournaments/<slug:slug>/table.<str:format>", home, name="export_tournament"),
]
