from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("rivalries/<slug:slug>/<slug:other>/card.png", home, name="rivalry_image"),
    path("ladders/<slug:slug>/embed/", home, name="ladder_embed"),
    path("ladders/<slug:slug>/share/", home, name="ladder_share"),
]
