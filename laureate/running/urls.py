from django.urls import path

from laureate.running.first_administrator import welcome
from laureate.running.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("welcome/", welcome, name="welcome"),
]
