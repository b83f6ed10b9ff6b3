from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_lazy as _

from core.languages import language_choices
from core.prepared import prepared
from players.accents import Palette, palettes_for

LONGEST_WELCOME = 1000


class Logo(models.Model):
    """A PNG. It never changes, and stays when another replaces it, so that an undo can return."""

    image = models.BinaryField()

    def __str__(self) -> str:
        return gettext("Logo %d") % self.pk


class Club(models.Model):
    """The community that this site serves. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("site name"), max_length=60, default="Laureate")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    language = models.CharField(
        _("default language"), max_length=10, choices=language_choices, default="en-gb"
    )
    members_only = models.BooleanField(_("members only"), default=False)
    open_signup = models.BooleanField(_("anyone may sign up"), default=False)
    invitation_code = models.CharField(max_length=64, blank=True, editable=False)
    logo = models.ForeignKey(Logo, models.PROTECT, null=True, blank=True, related_name="+")
    accent = models.CharField(_("accent colour"), max_length=7, blank=True)  # As #rrggbb.
    welcome = models.TextField(_("welcome"), blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_club")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Club":
        return _clubs.first() or cls()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def palettes(self) -> tuple[Palette, Palette] | None:
        return palettes_for(self.accent) if self.accent else None


@prepared
def _clubs() -> QuerySet[Club]:
    return Club.objects.all()
