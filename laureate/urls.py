from allauth.account import views as allauth
from allauth.account.decorators import secure_admin_login
from allauth.socialaccount import views as outside
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from laureate.discord.views import interactions
from laureate.web import jobs, languages, pickers
from laureate.web.corrections import changes, leaving, players
from laureate.web.matchmaking import finding, matches, queueing
from laureate.web.members import admission, my_page, notices, personal_links, sign_in_methods
from laureate.web.organising import backups, ladders, look, roles, rules, seasons, site, webhooks
from laureate.web.results import views as results
from laureate.web.screens import views as screens
from laureate.web.sharing import views as sharing

one_ladder = [
    path("", ladders.desk_ladder, name="desk_ladder"),
    path("settings/", rules.ladder_settings, name="ladder_settings"),
    path("roles/", roles.ladder_roles, name="ladder_roles"),
    path("tiers/", rules.ladder_tiers, name="ladder_tiers"),
    path("starts/", rules.starting_ratings, name="starting_ratings"),
    path("starts/<int:pk>/remove/", rules.remove_starting_rating, name="remove_starting_rating"),
    path("seasons/", seasons.ladder_seasons, name="ladder_seasons"),
    path("season-plan/", seasons.plan_seasons, name="plan_seasons"),
    path("seasons/<slug:season_slug>/", seasons.edit_season, name="edit_season"),
    path("seasons/<slug:season_slug>/remove/", seasons.remove_season, name="remove_season"),
    path("name/", ladders.ladder_name, name="ladder_name"),
    path("organisers/", ladders.ladder_organisers, name="ladder_organisers"),
    path("archive/", ladders.archive_ladder, {"is_archived": True}, name="archive_ladder"),
    path("reopen/", ladders.archive_ladder, {"is_archived": False}, name="reopen_ladder"),
]

urlpatterns = [
    path("", include("laureate.web.pages.urls")),
    path("", include("laureate.api.urls")),
    path("", include("laureate.ops.urls")),
    path("", include("laureate.web.honours.urls")),
    path("", include("laureate.web.imports.urls")),
    path("", include("laureate.web.downloads.urls")),
    path("", include("laureate.web.tournaments.urls")),
    path("jobs/<uuid:pk>/", jobs.job, name="job"),
    path("previews/<uuid:pk>/", jobs.preview, name="preview"),
    path("names/", pickers.player_options, name="player_options"),
    path("language/", languages.choose_language, name="choose_language"),
    path("discord/interactions/", interactions, name="discord_interactions"),
    # Sharing
    path(
        "rivalries/<slug:slug>/<slug:other>/card.png", sharing.rivalry_image, name="rivalry_image"
    ),
    path("ladders/<slug:slug>/embed/", sharing.ladder_embed, name="ladder_embed"),
    path("ladders/<slug:slug>/share/", sharing.ladder_share, name="ladder_share"),
    path("ladders/<slug:slug>/screen/", screens.ladder_screen, name="ladder_screen"),
    path("tournaments/<slug:slug>/screen/", screens.tournament_screen, name="tournament_screen"),
    # Organising
    path("desk/", ladders.desk, name="desk"),
    path("desk/ladders/new/", ladders.new_ladder, name="new_ladder"),
    path("desk/players/new/", players.new_player, name="new_player"),
    path("desk/keys/", site.keys, name="api_keys"),
    path("desk/keys/<int:pk>/revoke/", site.revoke, name="revoke_api_key"),
    path("desk/webhooks/", webhooks.webhooks, name="webhooks"),
    path("desk/webhooks/<int:pk>/", webhooks.webhook, name="webhook"),
    path("desk/webhooks/<int:pk>/test/", webhooks.send_test, name="test_webhook"),
    path("desk/webhooks/<int:pk>/stop/", webhooks.stop, name="stop_webhook"),
    path("desk/webhooks/<int:pk>/resume/", webhooks.resume, name="resume_webhook"),
    path("desk/webhooks/<int:pk>/remove/", webhooks.remove, name="remove_webhook"),
    path("desk/site/", site.club_settings, name="club_settings"),
    path("desk/site/look/", look.club_look, name="club_look"),
    path("desk/backups/", backups.backups, name="backups"),
    path("desk/backups/fresh.backup", backups.download_backup, name="download_fresh_backup"),
    path("desk/backups/<slug:name>/", backups.download_backup, name="download_backup"),
    path("logo.png", look.club_logo, name="club_logo"),
    path("ladders/<slug:slug>/manage/", include(one_ladder)),
    # Results
    path("ladders/<slug:slug>/enter/", results.enter_game, name="enter_game"),
    path("games/<int:pk>/edit/", results.edit_game, name="edit_game"),
    path("games/<int:pk>/void/", results.set_void, {"is_void": True}, name="void_game"),
    path("games/<int:pk>/restore/", results.set_void, {"is_void": False}, name="restore_game"),
    path("games/<int:pk>/reorder/", results.reorder_game, name="reorder_game"),
    path("games/<int:pk>/hand-over/", results.change_hands, name="hand_over"),
    # Corrections
    path("changes/", changes.changes, name="changes"),
    path("changes/<int:pk>/", changes.change, name="change"),
    path("players/<slug:slug>/manage/", players.manage_player, name="manage_player"),
    path("players/<slug:slug>/split/", players.split_player, name="split_player"),
    path("desk/duplicates/", players.duplicates, name="duplicates"),
    path("players/<slug:slug>/erase/", leaving.erase, name="erase_player"),
    path("me/data/", leaving.my_data, name="my_data"),
    path("me/data.json", leaving.download, name="download_my_data"),
    path("me/erase/", leaving.erase_me, name="erase_me"),
    # Matchmaking
    path("play/", finding.find_game, name="find_game"),
    path("play/invite/", finding.invite_anybody, name="invite"),
    path("ladders/<slug:slug>/queue/", queueing.wait, name="queue"),
    path("ladders/<slug:slug>/report/", finding.report_played, name="report_played"),
    path("players/<slug:slug>/challenge/", finding.challenge, name="challenge"),
    path("matches/<int:pk>/", matches.show, name="match"),
    path("matches/<int:pk>/news/", matches.news, name="match_news"),
    path("matches/<int:pk>/answer/", matches.answer, name="answer_match"),
    path("desk/disputes/", matches.disputes, name="disputes"),
    path("desk/disputes/<int:pk>/", matches.rule, name="dispute"),
    # Members
    path("me/", my_page.me, name="me"),
    path("me/player/", my_page.choose_name, name="choose_name"),
    path("me/name/", my_page.change_name, name="change_name"),
    path("me/names/", my_page.ask_for_name, name="ask_for_name"),
    path("me/claim/", my_page.find_claim, name="find_claim"),
    path("me/requests/<int:pk>/withdraw/", my_page.withdraw, name="withdraw_request"),
    path("players/<slug:slug>/claim/", my_page.claim, name="claim_player"),
    path("desk/requests/", my_page.pending_requests, name="requests"),
    path("desk/requests/<int:pk>/", my_page.decide, name="decide_request"),
    path("desk/members/", admission.members, name="members"),
    path("desk/members/<int:pk>/", admission.member, name="member"),
    path("join/<str:code>/", admission.join, name="join"),
    path("players/<slug:slug>/link/", personal_links.hand_out, name="personal_link"),
    path("link/<str:code>/", personal_links.use, name="use_personal_link"),
    path("me/notices/", notices.notice_settings, name="notice_settings"),
    path("unsubscribe/<str:code>/", notices.unsubscribe, name="unsubscribe"),
    path("me/sign-in/", sign_in_methods.overview, name="sign_in_methods"),
    path("accounts/with/<str:provider_id>/", sign_in_methods.go_to_provider, name="go_to_provider"),
    path("accounts/confirm/", sign_in_methods.confirm_at_provider, name="confirm_at_provider"),
    # These stand in front of allauth's and the admin's routes at the same addresses.
    path("accounts/signup/", admission.one_at_a_time(allauth.signup)),
    path("accounts/3rdparty/signup/", admission.one_at_a_time(outside.signup)),
    path("accounts/3rdparty/", RedirectView.as_view(pattern_name="sign_in_methods")),
    path(
        "accounts/login/code/",
        admission.needs_mail(sign_in_methods.RequestCodeView.as_view()),
        name="account_request_login_code",
    ),
    path("accounts/email/", admission.needs_mail(allauth.email)),
    path("accounts/password/reset/", admission.needs_mail(admission.PasswordResetView.as_view())),
    path("admin/login/", secure_admin_login(admin.site.login)),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler429 = "laureate.web.errors.too_many_tries"
handler500 = "laureate.web.errors.server_error"
