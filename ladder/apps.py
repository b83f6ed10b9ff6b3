from django.apps import AppConfig
from django.utils import translation

from core import words


class LadderConfig(AppConfig):
    name = "ladder"

    def ready(self) -> None:
        words.translate = translation.gettext
