from django.urls import path

from laureate.web.corrections import changes, leaving, players

urlpatterns = [
    path("changes/", changes.changes, name="changes"),
    path("changes/<int:pk>/", changes.change, name="change"),
    path("players/<slug:slug>/manage/", players.manage_player, name="manage_player"),
    path("players/<slug:slug>/split/", players.split_player, name="split_player"),
    path("desk/duplicates/", players.duplicates, name="duplicates"),
    path("players/<slug:slug>/erase/", leaving.erase, name="erase_player"),
    path("me/data/", leaving.my_data, name="my_data"),
    path("me/data.json", leaving.download, name="download_my_data"),
    path("me/erase/", leaving.erase_me, name="erase_me"),
]
