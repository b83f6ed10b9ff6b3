from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("desk/", home, name="desk"),
    path("desk/ladders/new/", home, name="new_ladder"),
    path("desk/site/", home, name="club_settings"),
    path("ladders/<slug:slug>/manage/", home, name="desk_ladder"),
]
