from django.urls import path
from django.views.generic import RedirectView

from desk.corrections.views import changes, players

urlpatterns = [
    path("changes/", changes.changes, name="changes"),
    path("changes/<int:pk>/", changes.change, name="change"),
    path("players/<slug:slug>/manage/", players.manage_player, name="manage_player"),
    path("players/<slug:slug>/split/", players.split_player, name="split_player"),
    path("desk/duplicates/", players.duplicates, name="duplicates"),
    path("me/data/", RedirectView.as_view(url="/"), name="my_data"),
]
