from django.contrib import admin
from django.urls import include, path

from ladder.views.jobs import job
from ladder.views.previews import preview
from players.pickers import player_options

urlpatterns = [
    path("", include("laureate.pages.urls")),
    path("", include("laureate.api.urls")),
    path("", include("laureate.members.urls")),
    path("", include("laureate.sharing.urls")),
    path("", include("laureate.running.urls")),
    path("", include("desk.organising.urls")),
    path("", include("desk.results.urls")),
    path("", include("desk.corrections.urls")),
    path("", include("desk.imports.urls")),
    path("", include("desk.exports.urls")),
    path("", include("tournaments.urls")),
    path("", include("matchmaking.urls")),
    path("", include("ladder.accuracy.urls")),
    path("jobs/<uuid:pk>/", job, name="job"),
    path("previews/<uuid:pk>/", preview, name="preview"),
    path("names/", player_options, name="player_options"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler500 = "laureate.api.errors.server_error"
