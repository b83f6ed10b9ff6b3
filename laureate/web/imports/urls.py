from django.urls import path

from laureate.web.imports import views

urlpatterns = [
    path("ladders/<slug:slug>/import/", views.choose_file, name="import"),
    path("ladders/<slug:slug>/import/<uuid:pk>/", views.look_over, name="import_preview"),
    path("ladders/<slug:slug>/import/<uuid:pk>/done/", views.done, name="import_done"),
]
