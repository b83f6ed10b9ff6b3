"""These rows hold ids and facts. A message is worded only when it is sent."""

import uuid
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _, pgettext_lazy

from core.secrets import SecretField
from ladder.access import organised_by
from ladder.models import Change, Ladder
from players.models import Account, Club

PAUSE_AFTER_FAULT = timedelta(minutes=10)


class Problem(models.TextChoices):
    """Why a try failed. What a receiver wrote is never kept, for it may repeat a secret."""

    REFUSED = "refused", _("The receiver answered with an error.")
    REDIRECTED = "redirected", _("The receiver redirected, and redirects are not followed.")
    UNREACHABLE = "unreachable", _("The receiver could not be reached.")
    TIMED_OUT = "timed_out", _("The receiver took too long to answer.")
    NOT_PUBLIC = "not_public", _("The address leads into a private network.")
    FAULT = "fault", _("Something went wrong. The site’s log has the details.")


class ReceiverQuerySet(models.QuerySet["Receiver"]):
    def webhooks(self) -> Self:
        return self.filter(account=None)

    def overseen_by(self, account: Account) -> Self:
        """Whoever organises a ladder can see, stop and remove its webhooks."""
        return self if account.is_superuser else self.filter(ladder__in=organised_by(account))

    def running(self) -> Self:
        return self.filter(stopped="")

    def due(self) -> Self:
        return self.running().exclude(retry_at__gt=timezone.now())

    def needing_attention(self) -> Self:
        """Those that the site has stopped."""
        return self.exclude(stopped__in=["", Receiver.Stopped.BY_HAND])

    def barred(self) -> Self:
        """A webhook lasts only while whoever answers for it could still connect it."""
        has_right = Q(owner__is_superuser=True)
        if not Club.current().members_only:
            organisers = Ladder.organisers.through.objects
            organises = organisers.filter(ladder=OuterRef("ladder"), account=OuterRef("owner"))
            has_right |= Q(Exists(organises))
        return self.webhooks().filter(is_trusted=False).exclude(has_right, owner__is_active=True)


class Receiver(models.Model):
    """Where messages go, in order: a webhook, or one member by one transport."""

    class Stopped(models.TextChoices):
        BY_HAND = "by_hand", _("An organiser stopped it.")
        FAILING = "failing", _("It kept failing for days.")
        GONE = "gone", _("The receiver said that it no longer exists.")
        BARRED = "barred", _("Whoever connected it no longer has the right to.")
        RESTORED = "restored", _("This site was restored from a copy.")

    transport = models.CharField(max_length=20)
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="receivers"
    )
    created_at = models.DateTimeField(default=timezone.now)

    # Only a webhook has these. Without a ladder it follows the whole site.
    ladder = models.ForeignKey(Ladder, models.CASCADE, null=True, blank=True, related_name="+")
    address = SecretField(blank=True)  # Whoever has a channel's address can post to it.
    host = models.CharField(max_length=255, blank=True)  # As much of the address as is shown.
    secret = SecretField(blank=True)
    topics = models.JSONField(default=list, blank=True)
    language = models.CharField(max_length=10, blank=True)  # Blank for the site's.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    is_trusted = models.BooleanField(default=False)  # From the command line: any address will do.
    cursor = models.PositiveIntegerField(default=0)  # The last change that it has looked at.
    stopped = models.CharField(max_length=10, choices=Stopped, blank=True)

    failures = models.PositiveIntegerField(default=0)  # In a row.
    failing_since = models.DateTimeField(null=True, blank=True)
    retry_at = models.DateTimeField(null=True, blank=True)

    objects = ReceiverQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account", "transport"], name="one_inbox_each_way")
        ]

    def __str__(self) -> str:
        return self.host or self.transport

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])

    @property
    def needs_attention(self) -> bool:
        return self.stopped not in ("", Receiver.Stopped.BY_HAND)


# A change that edits many of a channel's posts takes a further delivery for each.
IS_FURTHER_EDIT = Q(facts__has_key="after")


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def waiting(self) -> Self:
        return self.filter(state=Delivery.State.WAITING)

    def due(self) -> Self:
        """A notice that the site itself has failed on steps aside. A webhook keeps its order."""
        has_just_failed = Q(problem=Problem.FAULT, tried_at__gt=timezone.now() - PAUSE_AFTER_FAULT)
        return self.waiting().exclude(has_just_failed, receiver__account__isnull=False)

    def recent_first(self) -> Self:
        """Tests, and what has been tried. Edits that went well are listed as one."""
        tried = self.exclude(attempts=0, is_test=False)
        listed = tried.exclude(IS_FURTHER_EDIT, state=Delivery.State.DELIVERED)
        return listed.order_by(F("tried_at").desc(nulls_first=True), "-pk")


class Delivery(models.Model):
    """One change on its way to one receiver."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("message", "Waiting")
        DELIVERED = "delivered", pgettext_lazy("message", "Delivered")
        FAILED = "failed", pgettext_lazy("message", "Failed")

    receiver = models.ForeignKey(Receiver, models.CASCADE, related_name="deliveries")
    change = models.ForeignKey(Change, models.CASCADE, related_name="+")
    facts = models.JSONField(default=dict, blank=True)  # Whatever else its transport needs.
    is_test = models.BooleanField(default=False)  # It goes first, and is tried once.
    message_id = models.UUIDField(default=uuid.uuid4, editable=False)  # The same on every try.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    tried_at = models.DateTimeField(null=True, blank=True)
    status = models.PositiveSmallIntegerField(null=True, blank=True)  # HTTP's or SMTP's.
    problem = models.CharField(max_length=12, choices=Problem, blank=True)
    remote_id = models.CharField(max_length=64, blank=True)  # A row that has one is kept.

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(
                fields=["receiver", "-is_test", "id"],
                condition=Q(state="waiting"),
                name="waiting_deliveries",
            )
        ]

    def __str__(self) -> str:
        return f"{self.change} to {self.receiver}"


class Cursor(models.Model):
    """The last change that one of the log's readers has dealt with."""

    name = models.CharField(max_length=40, primary_key=True)
    change = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.name}: {self.change}"


class ToldPairings(models.Model):
    """A member's waiting games in a tournament, as of their last notice."""

    tournament = models.ForeignKey(
        "tournaments.Tournament", models.CASCADE, related_name="told_pairings", db_index=False
    )
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    games = models.JSONField()  # Each is its round, and then its entrants' ids.

    class Meta:
        verbose_name_plural = "told pairings"
        constraints = [
            models.UniqueConstraint(fields=["tournament", "account"], name="pairings_told_once")
        ]

    def __str__(self) -> str:
        return f"{self.account} in {self.tournament}"
