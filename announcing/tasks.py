from celery import shared_task

from announcing.news.games import find_news
from announcing.outbox import start_sending
from announcing.upkeep import forget_old_deliveries


@shared_task
def sweep() -> None:
    start_sending()


@shared_task
def tidy() -> None:
    forget_old_deliveries()


@shared_task
def sweep_news() -> None:
    find_news()
