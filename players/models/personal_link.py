from django.db import models
from django.utils.translation import gettext as _

from players.models.account import Account
from players.models.player import Player


class PersonalLink(models.Model):
    """Lets whoever holds it in as this player. Using it deletes it."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="personal_link")
    # The account that the player had when it was made. It opens no other.
    account = models.ForeignKey(Account, models.CASCADE, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)  # Of its secret, which is not kept.
    made_by = models.ForeignKey(Account, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return _("Personal link for %(player)s") % {"player": self.player}
