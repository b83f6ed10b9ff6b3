from importlib import import_module
from typing import Any

from django.apps import AppConfig, apps
from django.core.management import call_command
from django.db.models.signals import post_migrate


def create_cache_table(using: str, **kwargs: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)


class LaureateConfig(AppConfig):
    name = "laureate"

    def ready(self) -> None:
        import_module("laureate.celery")
        post_migrate.connect(create_cache_table, sender=apps.get_app_config("players"))
