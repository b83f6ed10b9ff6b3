from celery import shared_task
from django.core.management import call_command

from core.jobs import forget_old_jobs
from laureate.discord.registration import register_if_changed
from laureate.ops.cache import delete_expired_entries


@shared_task
def tidy() -> None:
    forget_old_jobs()
    delete_expired_entries()
    call_command("clearsessions")


@shared_task
def register_discord_commands() -> None:
    register_if_changed()
