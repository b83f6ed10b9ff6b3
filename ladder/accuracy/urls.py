from django.urls import path

from ladder.accuracy import views

urlpatterns = [
    path("ladders/<slug:slug>/accuracy/", views.accuracy, name="accuracy"),
    path("ladders/<slug:slug>/tuning/", views.tuning, name="tuning"),
    path("ladders/<slug:slug>/tuning/<uuid:pk>/", views.preview_tuning, name="preview_tuning"),
]
