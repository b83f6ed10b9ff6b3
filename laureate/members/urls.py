from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("me/", home, name="me"),
    path("players/<slug:slug>/claim/", home, name="claim_player"),
    path("desk/members/", home, name="members"),
    path("desk/requests/", home, name="requests"),
]
