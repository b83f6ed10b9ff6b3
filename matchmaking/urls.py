from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("play/", home, name="find_game"),
    path("ladders/<slug:slug>/queue/", home, name="queue"),
    path("players/<slug:slug>/challenge/", home, name="challenge"),
    path("matches/<int:pk>/", home, name="match"),
    path("desk/disputes/", home, name="disputes"),
]
