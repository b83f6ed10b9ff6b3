from django.apps import AppConfig
from django.utils import translation

from core import words
from core.languages import separators


class LadderConfig(AppConfig):
    name = "ladder"

    def ready(self) -> None:
        words.translations, words.separators = translation, separators
