"""Django's admin manages accounts. It only shows the record, which the replay must see change."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.locks import write_lock
from core.versions import bump_version
from ladder.actions.keys import revoke_keys_made_by
from ladder.models import Change, Game, Ladder
from players.models import Account, Player
from players.sessions import end_sessions

admin.site.site_header = admin.site.site_title = _("Laureate administration")
# The site's own sign-in page limits guessing, and the admin's would not.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(Group)  # Rights come from organising a ladder.
# Providers come from the settings, and only a member can prove that an outside account is theirs.
admin.site.unregister([SocialAccount, SocialApp, SocialToken])


@admin.register(Account)
class AccountAdmin(UserAdmin[Account]):
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email"]}),
        (_("Rights"), {"fields": ["is_active", "is_superuser", "is_staff"]}),
    ]

    def save_model(self, request: HttpRequest, obj: Account, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data:
            end_sessions(obj)

    def delete_model(self, request: HttpRequest, obj: Account) -> None:
        with write_lock():
            revoke_keys_made_by(obj)
            obj.delete()
            bump_version()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Account]) -> None:
        for account in queryset:
            self.delete_model(request, account)


class ReadOnlyAdmin(admin.ModelAdmin[Model]):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


admin.site.register(Ladder, ReadOnlyAdmin, list_display=["slug", "preset", "game_count", "failure"])
admin.site.register(Game, ReadOnlyAdmin, list_display=["id", "ladder", "played_at", "is_void"])
admin.site.register(Change, ReadOnlyAdmin, list_display=["id", "action", "made_at"])
admin.site.register(Player, ReadOnlyAdmin, list_display=["name", "slug"], search_fields=["name"])
