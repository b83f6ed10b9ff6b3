from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.languages import language_choices
from core.prepared import prepared
from players.models.club import Club
from players.models.player import Player
from players.spelling import LONGEST_NAME


class Account(AbstractUser):
    """Somebody who signs in. A superuser is one of the site's administrators."""

    class NoticeChannel(models.TextChoices):
        MAIL = "mail", _("By e-mail")
        DISCORD = "discord", _("By direct message on Discord")
        NONE = "none", _("Only on My page")

    # Until they choose, it is the first that reaches them.
    notice_channel = models.CharField(max_length=10, choices=NoticeChannel, blank=True)
    language = models.CharField(_("language"), max_length=10, choices=language_choices, blank=True)
    # What their browser asked for when they last signed in.
    browser_language = models.CharField(max_length=10, blank=True, editable=False)

    @property
    def reading_language(self) -> str:
        """For mail and chat messages, which have no browser to ask."""
        return self.language or self.browser_language or Club.current().language

    @property
    def own_player(self) -> Player | None:
        """None until the account has chosen a name, or has had its claim approved."""
        link: Any = self._meta.get_field("player")
        if self.pk and not link.is_cached(self):  # As Django would, but sooner.
            link.set_cached_value(self, player := _players_of.first(self.pk))
            if player:
                player.account = self
        return getattr(self, "player", None)


@prepared
def _players_of(account_id: int) -> QuerySet[Player]:
    return Player.objects.filter(account=account_id)


class MemberRequest(models.Model):
    """What a member has asked the organisers for. Granting it deletes it."""

    class Kind(models.TextChoices):
        CLAIM = "claim", _("claim")
        NAME = "name", _("new name")
        ALIAS = "alias", _("alias")
        CHARACTER = "character", _("character")

    account = models.ForeignKey(Account, models.CASCADE, related_name="member_requests")
    kind = models.CharField(max_length=10, choices=Kind)
    # The player who is claimed, or who is to get the name.
    player = models.ForeignKey(Player, models.CASCADE, related_name="member_requests")
    text = models.CharField(_("name"), max_length=LONGEST_NAME, blank=True)
    qualifier = models.CharField(max_length=LONGEST_NAME, blank=True)  # Of a new name.
    # Whether a claimant who has a player goes on under that name, rather than the claimed one.
    keeps_name = models.BooleanField(default=False)
    made_at = models.DateTimeField(default=timezone.now)
    is_declined = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["account"],
                condition=models.Q(kind="claim", is_declined=False),
                name="one_claim_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.label}"

    @property
    def label(self) -> str:
        """The name that is asked for."""
        return str(Player(name=self.text, qualifier=self.qualifier) if self.text else self.player)
