from django.apps import AppConfig
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.utils import translation

from core import words
from core.counters import CounterKeepingEditor


class LadderConfig(AppConfig):
    name = "ladder"

    def ready(self) -> None:
        words.translate = translation.gettext
        DatabaseWrapper.SchemaEditorClass = CounterKeepingEditor
