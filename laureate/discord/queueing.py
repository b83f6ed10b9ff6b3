"""/queue, and its buttons."""

from datetime import timedelta
from math import ceil

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _, gettext_lazy, ngettext

from announcing.chat.posts import site_url
from announcing.discord.buttons import custom_id
from announcing.discord.messages import Button, Message, Style
from core.words import sides_in_words
from ladder.models import Ladder
from laureate.discord.commands import Command, Handler, Option, OptionType
from laureate.discord.interactions import Interaction
from laureate.discord.once import writes
from laureate.discord.options import ladder_called, ladder_option, only_ladder
from laureate.discord.replies import Private, Reply, Update
from matchmaking.matches import queueing_ladders
from matchmaking.models import Match, QueueEntry
from matchmaking.queue import Place, join_queue, leave_queue, pairing_of, poll_queue
from players.models import Player

USUAL_MINUTES, MOST_MINUTES = 15, 240


@writes
def queue(interaction: Interaction, player: Player, ladder: str = "", minutes: int = 0) -> Reply:
    """No page keeps this entry alive, so for a live game it stays for a set time."""
    chosen = ladder_called(ladder) if ladder else only_ladder(queueing_ladders())
    minutes = minutes or (0 if chosen.kind.is_turn_based else USUAL_MINUTES)
    place = join_queue(chosen, player, timedelta(minutes=minutes))
    return Private(_status(chosen, place))


@writes
def refresh(interaction: Interaction, player: Player, ladder_id: int) -> Reply:
    ladder = Ladder.objects.get(pk=ladder_id)
    return Update(_status(ladder, poll_queue(ladder, player)))


@writes
def leave(interaction: Interaction, player: Player, ladder_id: int) -> Reply:
    ladder = Ladder.objects.get(pk=ladder_id)
    leave_queue(ladder, player)
    pairing = pairing_of(player)
    place = Place(pairing=pairing if pairing and pairing.ladder == ladder else None)
    return Update(_status(ladder, place))


def _status(ladder: Ladder, place: Place) -> Message:
    if place.pairing:
        url = site_url(place.pairing.get_absolute_url())
        return Message(_paired(place.pairing), url, title=str(ladder))
    url = site_url(reverse("queue", args=[ladder.slug]))
    if not place.entry:
        return Message(_("You are not in the queue."), url, title=str(ladder))
    buttons = [
        Button(_("Check again"), custom_id("refresh", ladder.pk)),
        Button(_("Leave the queue"), custom_id("leave", ladder.pk), Style.RED),
    ]
    return Message(_waiting(place.entry), url, buttons, title=str(ladder))


def _paired(pairing: Match) -> str:
    sides = sides_in_words(pairing.teams)
    return _("You are paired. Time to play: %(sides)s") % {"sides": sides}


def _waiting(entry: QueueEntry) -> str:
    if not entry.stays_until or entry.stays_until < timezone.now():
        return _("You are in the queue.")
    minutes = ceil((entry.stays_until - timezone.now()).total_seconds() / 60)
    return ngettext(
        "You are in the queue for %(count)d more minute.",
        "You are in the queue for %(count)d more minutes.",
        minutes,
    ) % {"count": minutes}


COMMAND = Command(
    "queue",
    gettext_lazy("Wait for an opponent"),
    queue,
    [
        ladder_option(queueing_ladders),
        Option(
            "minutes",
            gettext_lazy("How long you will wait"),
            OptionType.INTEGER,
            limits=(2, MOST_MINUTES),
        ),
    ],
)
BUTTONS: dict[str, Handler] = {"refresh": refresh, "leave": leave}
