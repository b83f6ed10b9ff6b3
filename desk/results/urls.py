from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("ladders/<slug:slug>/enter/", home, name="enter_game"),
    path("games/<int:pk>/edit/", home, name="edit_game"),
]
