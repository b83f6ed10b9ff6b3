from django.urls import path

from laureate.ops.first_administrator import welcome
from laureate.ops.health import health, liveness

urlpatterns = [
    path("health/", health, name="health"),
    path("health/live/", liveness, name="liveness"),
    path("welcome/", welcome, name="welcome"),
]
