from django.urls import path

from laureate.web.results import editing, entering

urlpatterns = [
    path("ladders/<slug:slug>/enter/", entering.enter_game, name="enter_game"),
    path("games/<int:pk>/edit/", editing.edit_game, name="edit_game"),
    path("games/<int:pk>/void/", editing.set_void, {"is_void": True}, name="void_game"),
    path("games/<int:pk>/restore/", editing.set_void, {"is_void": False}, name="restore_game"),
    path("games/<int:pk>/reorder/", editing.reorder_game, name="reorder_game"),
    path("games/<int:pk>/hand-over/", editing.change_hands, name="hand_over"),
]
