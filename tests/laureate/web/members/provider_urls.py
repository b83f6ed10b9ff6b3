"""The routes that allauth adds when a site starts with both providers."""

from django.urls import include, path

from laureate.urls import urlpatterns as usual

urlpatterns = [
    *usual,
    path("accounts/", include("allauth.socialaccount.providers.discord.urls")),
    path("accounts/", include("allauth.socialaccount.providers.openid_connect.urls")),
]
