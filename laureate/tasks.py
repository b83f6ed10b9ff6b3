from celery import shared_task
from django.core.management import call_command

from core.jobs import forget_old_jobs


@shared_task
def tidy() -> None:
    forget_old_jobs()
    call_command("clearsessions")
