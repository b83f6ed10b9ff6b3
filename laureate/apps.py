from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from django.apps import AppConfig, apps
from django.core.cache import cache
from django.core.management import call_command
from django.db.models.signals import post_migrate

from ladder import actions

# Importing these, with all that they import, files every event, job and previewable action.
REGISTERING = (
    *(f"ladder.actions.{module.name}" for module in iter_modules(actions.__path__)),
    *("announcing.notices.readers", "announcing.outbox", "announcing.upkeep"),
    *("announcing.news.champions", "announcing.news.rounds"),
    *("ladder.accuracy.report", "ladder.accuracy.tuning"),
    *("desk.erasing", "desk.member_requests", "desk.imports.uploads", "desk.look"),
    *("desk.personal_links", "desk.sign_in_methods"),
    *("tournaments.check_in", "tournaments.night.actions", "tournaments.joining"),
    *("tournaments.leagues.promotion", "tournaments.leagues.stages", "tournaments.leagues.actions"),
)


def create_cache_table(using: str, **kwargs: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)
    cache.clear()  # In older sites and their backups, its keys show visitors' addresses.


class LaureateConfig(AppConfig):
    name = "laureate"

    def ready(self) -> None:
        for module in ("laureate.celery", *REGISTERING):
            import_module(module)
        post_migrate.connect(create_cache_table, sender=apps.get_app_config("players"))
