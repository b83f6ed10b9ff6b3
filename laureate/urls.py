from django.contrib import admin
from django.urls import include, path

from laureate.web.jobs import job
from laureate.web.pickers import player_options
from laureate.web.previews import preview

urlpatterns = [
    path("", include("laureate.web.pages.urls")),
    path("", include("laureate.api.urls")),
    path("", include("laureate.web.members.urls")),
    path("", include("laureate.web.sharing.urls")),
    path("", include("laureate.ops.urls")),
    path("", include("laureate.web.organising.urls")),
    path("", include("laureate.web.results.urls")),
    path("", include("laureate.web.corrections.urls")),
    path("", include("laureate.web.imports.urls")),
    path("", include("laureate.web.downloads.urls")),
    path("", include("laureate.web.tournaments.urls")),
    path("", include("laureate.web.matchmaking.urls")),
    path("jobs/<uuid:pk>/", job, name="job"),
    path("previews/<uuid:pk>/", preview, name="preview"),
    path("names/", player_options, name="player_options"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler500 = "laureate.api.errors.server_error"
