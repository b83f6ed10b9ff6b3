from pathlib import Path

import polib
from django.conf import settings
from django.utils.translation import to_locale

ROOT = Path(__file__).parents[2]
TRANSLATED = [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]


def po_path(language, root=ROOT):
    return root / "laureate" / "locale" / to_locale(language) / "LC_MESSAGES" / "django.po"


def catalogue(language, root=ROOT):
    return polib.pofile(po_path(language, root))


def forms_of(entry):
    return list(entry.msgstr_plural.values()) if entry.msgid_plural else [entry.msgstr]
