import unicodedata

import pytest
from hypothesis import given, strategies as st

from core.refusals import Refusal
from players.enrolment import create_player
from players.lookup import AmbiguousName, UnknownName, find_name, unambiguous
from players.spelling import name_key
from tests.builders import add_name, find_or_create_name, player

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Игрок", "игрок"),
        ("Åse", "A\u030aSE"),
        ("Jo  van Dam", " jo van\u00a0dam "),
        ("Strauß", "STRAUSS"),
        ("Ｋｅｎ", "ken"),
        ("❤\ufe0f Max", "❤ max"),
    ],
)
def test_case_spacing_and_unicode_form_make_no_difference(name, typed):
    assert create_player(name) == player(typed)
    with pytest.raises(Refusal, match="already a player"):
        create_player(typed)


@given(st.text(max_size=12), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_every_unicode_form_has_the_same_key(text, form):
    assert name_key(unicodedata.normalize(form, text)) == name_key(text)


def test_accents_tell_players_apart():
    slugs = [create_player(name).slug for name in ("Ase", "Åse", "Игрок", "🎲", "???")]
    assert slugs == ["ase", "ase-2", "igrok", "game_die", "player"]


def test_aliases_and_characters_find_their_player():
    ann = create_player("Ann")
    add_name(ann, "annie", "alias")
    add_name(ann, "Тень", "character")
    assert player("ANNIE") == player("тень") == ann


def test_a_name_that_fits_two_players_is_asked_about():
    plain, qualified, aliased = (
        create_player("Anna"),
        create_player("Anna", qualifier="Oslo"),
        create_player("Bo"),
    )
    add_name(aliased, "anna", "alias")
    with pytest.raises(AmbiguousName) as asked:
        find_name("Anna")
    spellings = unambiguous(asked.value.candidates)
    assert spellings == ["Anna (anna)", "Anna (Oslo)", "anna (bo)"]
    assert [player(text) for text in spellings] == [plain, qualified, aliased]


def test_a_new_name_with_brackets_is_a_namesake_only_where_there_is_one():
    create_player("Anna")
    made = [find_or_create_name(text).player for text in ("Anna (Oslo)", "Bo (the elder)")]
    assert [(new.name, new.qualifier) for new in made] == [("Anna", "Oslo"), ("Bo (the elder)", "")]


def test_an_unknown_name_gets_a_suggestion():
    create_player("Sindre K")
    with pytest.raises(UnknownName, match="Did you mean “Sindre K”"):
        find_name("Sindri K")


@pytest.mark.parametrize("name", ["", " \u200b ", "a\x00b", "x" * 81])
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(Refusal, match="name"):
        create_player(name)
