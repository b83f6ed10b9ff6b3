from django.apps import AppConfig
from django.utils import translation

from ladder.systems import words


class LadderConfig(AppConfig):
    name = "ladder"

    def ready(self) -> None:
        words.translate = translation.gettext
