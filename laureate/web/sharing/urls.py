from django.urls import path

from laureate.web.sharing import views

urlpatterns = [
    path("rivalries/<slug:slug>/<slug:other>/card.png", views.rivalry_image, name="rivalry_image"),
    path("ladders/<slug:slug>/embed/", views.ladder_embed, name="ladder_embed"),
    path("ladders/<slug:slug>/share/", views.ladder_share, name="ladder_share"),
]
