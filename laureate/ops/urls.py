from django.urls import path

from laureate.ops.first_administrator import welcome
from laureate.ops.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("welcome/", welcome, name="welcome"),
]
