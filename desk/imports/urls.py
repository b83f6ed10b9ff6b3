from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("ladders/<slug:slug>/import/", home, name="import"),
]
