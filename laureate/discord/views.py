"""The address that Discord calls. It has to answer within three seconds."""

import json
import logging
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor, wait
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from announcing.discord.client import DiscordError
from announcing.discord.messages import Message
from laureate.discord.answering import answer
from laureate.discord.interactions import Interaction, InteractionType
from laureate.discord.replies import Private, Reply, ResponseType, deferral
from laureate.web.middleware import club_of

logger = logging.getLogger(__name__)

SECONDS_BEFORE_DEFERRING = 1.5  # The rest is for the way here and back.
OLDEST_SIGNATURE = timedelta(minutes=5)
# Fewer than the process has connections: those that wait to write must leave one for deferring.
answerers = ThreadPoolExecutor(max_workers=3, thread_name_prefix="discord")


@login_not_required
@csrf_exempt
@require_POST
def interactions(request: HttpRequest) -> HttpResponse:
    if not settings.DISCORD_PUBLIC_KEY:
        raise Http404
    if not _is_from_discord(request):
        return HttpResponse("Invalid request signature", "text/plain", HTTPStatus.UNAUTHORIZED)
    interaction = Interaction(json.loads(request.body), club_of(request))
    if interaction.type == InteractionType.PING:
        return JsonResponse({"type": ResponseType.PONG})

    in_time: Future[Reply] = Future()
    answerers.submit(_answer_in_thread, interaction, in_time)
    wait([in_time], SECONDS_BEFORE_DEFERRING)
    return JsonResponse(deferral(interaction) if in_time.cancel() else in_time.result().response())


def _is_from_discord(request: HttpRequest) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(settings.DISCORD_PUBLIC_KEY))
    signed_at = request.headers.get("X-Signature-Timestamp", "")
    try:
        signature = bytes.fromhex(request.headers.get("X-Signature-Ed25519", ""))
        key.verify(signature, signed_at.encode() + request.body)
        age = timezone.now().timestamp() - int(signed_at)
    except (InvalidSignature, ValueError):
        return False
    return abs(age) <= OLDEST_SIGNATURE.total_seconds()


def _answer_in_thread(interaction: Interaction, in_time: Future[Reply]) -> None:
    """Hands the reply to the request, or to Discord if the request has stopped waiting."""
    with timezone.override(interaction.club.zone), translation.override(interaction.club.language):
        try:
            translation.activate(interaction.language)
            reply = answer(interaction)
        except Exception:
            logger.exception("A Discord interaction failed")
            reply = Private(Message(_("Something went wrong. The site’s log has the details.")))
        finally:
            connection.close()
        try:
            in_time.set_result(reply)
        except InvalidStateError:
            _send_late(interaction, reply)


def _send_late(interaction: Interaction, reply: Reply) -> None:
    try:
        reply.send_late(interaction)
    except DiscordError as error:
        logger.warning("Discord did not take a late answer: %s", error)
    except Exception:  # Nobody else looks at what becomes of this thread.
        logger.exception("A late answer to Discord failed")
