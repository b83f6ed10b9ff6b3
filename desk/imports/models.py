import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from core.bulk import id_list
from core.models import Job
from ladder.models import Batch, Change, Game, Ladder


class ImportQuerySet(models.QuerySet["Import"]):
    def ids_made(self, ladder: Ladder, what: str) -> list[int]:
        """From `made`, for all imports that stand."""
        imports = self.filter(batch__ladder=ladder, batch__is_published=True)
        return [pk for (ids,) in imports.values_list(f"made__{what}") for pk in ids or ()]

    def voided_games(self, ladder: Ladder) -> list[int]:
        """The games that are void because their rows had left a sheet."""
        games = Game.objects.filter(pk__in=id_list(self.ids_made(ladder, "voided")))
        return list(games.filter(is_void=True).values_list("pk", flat=True))


class Import(models.Model):
    """What one import brought, so that it can be recognised again and taken back."""

    batch = models.OneToOneField(Batch, models.CASCADE, primary_key=True, related_name="+")
    change = models.OneToOneField(Change, models.SET_NULL, null=True, related_name="+")
    # Lists of the ids of the players, names, tournaments and byes it made, and the games it voided.
    made = models.JSONField(default=dict)
    # An array, as `fingerprints.STORED`. Only imports from before `SheetCopy` have it.
    fingerprints = models.BinaryField(default=bytes)

    objects = ImportQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Import {self.pk}"


class SheetCopyQuerySet(models.QuerySet["SheetCopy"]):
    def current(self, ladder: Ladder) -> Self:
        """The latest version of each sheet. Undoing an import brings back the one before."""
        own = self.filter(record__batch__ladder=ladder, record__batch__is_published=True)
        return own.exclude(replaced_by__batch__is_published=True)


class SheetCopy(models.Model):
    """A table as it was when it was imported, to compare its next version with."""

    record = models.ForeignKey(Import, models.CASCADE, related_name="+")
    rows = models.BinaryField(default=bytes)  # As `Digests`. Empty if there are only fingerprints.
    replaced_by = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")

    objects = SheetCopyQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Sheet {self.pk}"


class ColumnChoices(models.Model):
    """What a ladder's organisers have said of their files' columns, and of the results in them."""

    ladder = models.OneToOneField(Ladder, models.CASCADE, primary_key=True, related_name="+")
    mappings = models.JSONField(default=list)  # The latest first.
    meanings = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Columns for {self.ladder}"


class Upload(models.Model):
    """A file between its upload and its import."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="+")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    further_names = models.JSONField(default=list)  # Of the files that came with it.
    answers = models.JSONField(default=dict)
    preview = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # The latest.
    touched_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return ", ".join(self.names)

    def get_absolute_url(self) -> str:
        return reverse("import_preview", args=[self.ladder.slug, self.pk])

    @property
    def names(self) -> list[str]:
        return [self.name, *self.further_names]


class UploadPart(models.Model):
    """A stretch of an uploaded file. The ids give the order."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    file = models.PositiveSmallIntegerField()  # Its place in the upload's `names`.
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part {self.pk}"
