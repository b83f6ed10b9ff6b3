from django.urls import path
from django.views.generic import RedirectView

home = RedirectView.as_view(url="/")

urlpatterns = [
    path("api/v1/docs/", home, name="api_docs"),
    path("desk/keys/", home, name="api_keys"),
]
