import logging

from celery import shared_task
from django.core.management import call_command

from core.jobs import forget_old_jobs
from core.refusals import Refusal
from core.sqlite3.scrubbing import scrub_if_due
from laureate.discord.registration import register_if_changed
from laureate.ops.backups.kept import keep_daily_backup
from laureate.ops.cache import delete_expired_entries

logger = logging.getLogger(__name__)


@shared_task
def tidy() -> None:
    forget_old_jobs()
    delete_expired_entries()
    call_command("clearsessions")


@shared_task
def back_up_daily() -> None:
    try:
        keep_daily_backup()
    except Refusal as refusal:
        logger.error("Today’s backup failed. %s", refusal.message)


@shared_task
def scrub() -> None:
    scrub_if_due()


@shared_task
def register_discord_commands() -> None:
    register_if_changed()
