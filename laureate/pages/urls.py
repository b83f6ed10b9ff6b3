from django.urls import path
from django.views.generic import TemplateView

home = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("", home, name="home"),
    path("players/", home, name="players"),
    path("players/<slug:slug>/", home, name="player"),
    path("ladders/<slug:slug>/", home, name="ladder"),
    path("ladders/<slug:slug>/rules/", home, name="ladder_rules"),
    path("ladders/<slug:slug>/games/", home, name="ladder_games"),
    path("games/<int:pk>/", home, name="game"),
    path("rivalries/<slug:slug>/<slug:other>/", home, name="rivalry"),
]
