from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _


class Club(models.Model):
    """The community that this site serves. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("site name"), max_length=60, default="Laureate")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    members_only = models.BooleanField(_("members only"), default=False)
    open_signup = models.BooleanField(_("anyone may sign up"), default=False)
    invitation_code = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_club")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Club":
        return next(iter(cls.objects.all()), None) or cls()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
