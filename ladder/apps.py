import os

from django.apps import AppConfig
from django.conf import settings
from django.utils import translation

from core import words
from core.languages import separators
from ladder.formulas import compiling


class LadderConfig(AppConfig):
    name = "ladder"

    def ready(self) -> None:
        words.translations, words.separators = translation, separators
        # Root must not run code that the site's user could have put there.
        if settings.DATA_DIR.stat().st_uid == os.geteuid():
            compiling.cache_folder = settings.DATA_DIR / "compiled"
