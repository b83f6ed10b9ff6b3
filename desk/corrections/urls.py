from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("changes/", home, name="changes"),
    path("changes/<int:pk>/", home, name="change"),
    path("players/<slug:slug>/manage/", home, name="manage_player"),
    path("me/data/", home, name="my_data"),
]
