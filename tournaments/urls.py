from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("tournaments/", home, name="tournaments"),
    path("tournaments/<slug:slug>/", home, name="tournament"),
    path("ladders/<slug:slug>/tournaments/new/", home, name="new_tournament"),
]
