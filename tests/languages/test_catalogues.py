"""Every string is translated, well formed and compiled. `make translations` updates the files."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import polib
import pytest

from tests.conftest import require_program
from tests.languages.catalogues import ROOT, TRANSLATED, catalogue, forms_of, po_path

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[a-z]")
MARKUP = re.compile(r"</?[a-z]+\b[^<>]*>|\{\w*\}")
each_language = pytest.mark.parametrize("language", TRANSLATED)


def key_of(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


@pytest.mark.processes
def test_the_catalogues_have_exactly_the_strings_of_the_source(tmp_path):
    require_program("xgettext")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for folder in [*project["tool"]["mypy"]["packages"], "templates"]:
        ignored = shutil.ignore_patterns("__pycache__", "locale")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
    environment = {"LAUREATE_DATA_DIR": str(tmp_path / ".data"), "PATH": os.environ["PATH"]}
    command = [sys.executable, "-m", "laureate", "makemessages", "--locale=de"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    wanted = set(map(key_of, catalogue("de", tmp_path)))
    assert len(wanted) > 3000
    for language in TRANSLATED:
        assert set(map(key_of, catalogue(language))) ^ wanted == set(), language


@each_language
def test_no_string_is_missing_fuzzy_or_ill_formed(language):
    strings = catalogue(language)
    plurals = int(re.search(r"nplurals=(\d)", strings.metadata["Plural-Forms"])[1])
    for entry in strings:
        english, forms = entry.msgid_plural or entry.msgid, forms_of(entry)
        assert all(forms), english
        assert not entry.fuzzy, english
        assert len(forms) == (plurals if entry.msgid_plural else 1), english
        for index, form in enumerate(forms):
            # Russian uses its first form for 21 too, so there it cannot say “one”.
            model = entry.msgid if index == 0 and plurals == 2 else english
            assert marks_in(form, entry) in (marks_in(english, entry), marks_in(model, entry)), form


def marks_in(text, entry):
    """Its placeholders and tags, and any per cent sign that would break its formatting."""
    marks = sorted(MARKUP.findall(text))
    if "python-format" not in entry.flags:
        return marks
    text = text.replace("%%", "")
    found = PLACEHOLDER.findall(text)
    unnamed = [each for each in found if "(" not in each]
    return marks, set(found), unnamed, "%" in PLACEHOLDER.sub("", text)


@each_language
def test_the_compiled_file_is_up_to_date(language):
    compiled = polib.mofile(po_path(language).with_suffix(".mo"))
    assert {(each.msgctxt, each.msgid): forms_of(each) for each in compiled} == {
        (each.msgctxt, each.msgid): forms_of(each) for each in catalogue(language)
    }
