from typing import Self, cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.addresses import address_of
from core.prepared import prepared
from core.stock_phrases import stock_phrase, translated
from players.spelling import LONGEST_NAME, name_key, search_key, sort_key

FORMER_PLAYER = stock_phrase("Former player %s")
GOLDEN_ANGLE = 137  # Spreads neighbouring ids round the colour wheel.


class SortKeyField(models.TextField[str, str]):
    """Follows the player's name at every save, in bulk too. SQLite cannot sort accents itself."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        setattr(model_instance, self.attname, key := sort_key(cast(Player, model_instance).label))
        return key


class PlayerQuerySet(models.QuerySet["Player"]):
    def current(self) -> Self:
        return self.filter(merged_into=None)

    def by_name(self) -> Self:
        return self.order_by("sort_key", "pk")

    def search(self, text: str) -> Self:
        """Players with `text` in any of their names, whatever its case and accents."""
        names = Name.objects.filter(search__contains=search_key(text))
        return self.filter(Q(pk__in=names.values("player")) | Q(key=name_key(text)))


class Player(models.Model):
    """A person, or an AI, who has ratings. Players need no account."""

    name = models.CharField(_("name"), max_length=LONGEST_NAME)
    qualifier = models.CharField(
        _("qualifier"), max_length=LONGEST_NAME, blank=True, help_text=_("Tells namesakes apart.")
    )
    key = models.TextField(editable=False)  # The `name_key` of the name with its qualifier.
    sort_key = SortKeyField(editable=False, default="")
    slug = models.SlugField(max_length=80, unique=True)
    is_ai = models.BooleanField(_("AI player"), default=False)
    account = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="player"
    )
    # A merged player's row stays, so that its address redirects and the merge can be undone.
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    is_erased = models.BooleanField(default=False, editable=False)
    # Set once another program knows the player by an id. Their address then tells them apart.
    may_share_name = models.BooleanField(default=False, editable=False)
    # Another player has the same `key`. It is stored so that showing a name takes no query.
    has_namesake = models.BooleanField(default=False, editable=False)

    objects = PlayerQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["key"], name="player_key"),
            models.Index(fields=["sort_key", "id"], name="player_order"),
            models.Index(fields=["id"], condition=Q(is_ai=True), name="ai_players"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=Q(merged_into=None) & ~Q(may_share_name=True, qualifier=""),
                name="namesakes_have_qualifiers",
            )
        ]

    def __str__(self) -> str:
        if self.is_erased:
            return translated(self.name)
        return f"{self.label} ({self.slug})" if self.has_namesake else self.label

    def get_absolute_url(self) -> str:
        return address_of("player", self.slug)

    @property
    def label(self) -> str:
        """What the player is called, which an online game's accounts may share."""
        return f"{self.name} ({self.qualifier})" if self.qualifier else self.name

    @property
    def initials(self) -> str:
        name = str(self) if self.is_erased else self.name
        return "".join(word[0] for word in name.split()[:2]).upper()

    @property
    def hue(self) -> int:
        return self.pk * GOLDEN_ANGLE % 360

    @property
    def needs_own_label(self) -> bool:
        return bool(self.qualifier) or not self.may_share_name

    @property
    def survivor(self) -> "Player":
        """The player that any merges have made of this one."""
        return self.merged_into.survivor if self.merged_into else self

    @property
    def main_name(self) -> "Name":
        [name] = _main_name.all(self.pk)
        name.player = self
        return name


class Name(models.Model):
    """One of the names that lead to a player."""

    class Kind(models.TextChoices):
        MAIN = "main", _("name")
        ALIAS = "alias", _("alias")
        CHARACTER = "character", _("character")

    player = models.ForeignKey(Player, models.CASCADE, related_name="names", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.CharField(_("name"), max_length=LONGEST_NAME)
    key = models.TextField(editable=False)
    search = models.TextField(editable=False)

    class Meta:
        indexes = [models.Index(fields=["key"], name="name_key")]
        constraints = [
            models.UniqueConstraint(fields=["player", "key"], name="name_once_per_player"),
            models.UniqueConstraint(
                fields=["player"], condition=Q(kind="main"), name="one_main_name"
            ),
        ]

    def __str__(self) -> str:
        return self.text

    @classmethod
    def spelled(cls, text: str, player: Player, kind: str) -> "Name":
        """An unsaved name with its keys filled in."""
        return cls(player=player, kind=kind, text=text, key=name_key(text), search=search_key(text))


@prepared
def _main_name(player_id: int) -> models.QuerySet[Name]:
    return Name.objects.filter(player=player_id, kind=Name.Kind.MAIN)


class FormerSlug(models.Model):
    """An address that a player once had, and that still redirects."""

    slug = models.SlugField(max_length=80, unique=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="former_slugs")

    def __str__(self) -> str:
        return self.slug


class PastName(models.Model):
    """A name as it was spelled at the time of a change. The log holds only this row's id."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="past_names")
    text = models.CharField(max_length=LONGEST_NAME)
    qualifier = models.CharField(max_length=LONGEST_NAME, blank=True)

    def __str__(self) -> str:
        return f"{self.text} ({self.qualifier})" if self.qualifier else self.text


class ErasedName(models.Model):
    """Enough to recognise an erased player's name in an old sheet, and not enough to spell it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="erased_names")
    # Kept here and not derived from the secret key, so that it moves with a site's export.
    secret = models.CharField(max_length=64)
    digest = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.digest
