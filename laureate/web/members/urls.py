from allauth.account import views as allauth
from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import path

from laureate.web.members.views import entrance, member_list, my_page, requests

urlpatterns = [
    path("me/", my_page.me, name="me"),
    path("me/player/", requests.choose_name, name="choose_name"),
    path("me/names/", requests.ask_for_name, name="ask_for_name"),
    path("me/claim/", requests.find_claim, name="find_claim"),
    path("me/requests/<int:pk>/withdraw/", requests.withdraw, name="withdraw_request"),
    path("players/<slug:slug>/claim/", requests.claim, name="claim_player"),
    path("desk/requests/", requests.listing, name="requests"),
    path("desk/requests/<int:pk>/", requests.decide, name="decide_request"),
    path("desk/members/", member_list.members, name="members"),
    path("desk/members/<int:pk>/", member_list.member, name="member"),
    path("join/<str:code>/", entrance.join, name="join"),
    # These stand in front of allauth's and the admin's routes at the same addresses.
    path("accounts/signup/", entrance.sign_up),
    path("accounts/email/", entrance.needs_mail(allauth.email)),
    path("accounts/password/reset/", entrance.needs_mail(allauth.password_reset)),
    path("admin/login/", secure_admin_login(admin.site.login)),
]
