from django.urls import include, path

from laureate.web.organising import (
    club,
    hub,
    keys,
    ladder_details,
    new_ladders,
    new_players,
    rules,
    starts,
)

one_ladder = [
    path("", hub.desk_ladder, name="desk_ladder"),
    path("settings/", rules.ladder_settings, name="ladder_settings"),
    path("tiers/", rules.ladder_tiers, name="ladder_tiers"),
    path("starts/", starts.starting_ratings, name="starting_ratings"),
    path("starts/<int:pk>/remove/", starts.remove_starting_rating, name="remove_starting_rating"),
    path("name/", ladder_details.ladder_name, name="ladder_name"),
    path("organisers/", ladder_details.ladder_organisers, name="ladder_organisers"),
    path("archive/", ladder_details.archive_ladder, {"is_archived": True}, name="archive_ladder"),
    path("reopen/", ladder_details.archive_ladder, {"is_archived": False}, name="reopen_ladder"),
]

urlpatterns = [
    path("desk/", hub.desk, name="desk"),
    path("desk/ladders/new/", new_ladders.new_ladder, name="new_ladder"),
    path("desk/players/new/", new_players.new_player, name="new_player"),
    path("desk/keys/", keys.keys, name="api_keys"),
    path("desk/keys/<int:pk>/revoke/", keys.revoke, name="revoke_api_key"),
    path("desk/site/", club.club_settings, name="club_settings"),
    path("ladders/<slug:slug>/manage/", include(one_ladder)),
]
