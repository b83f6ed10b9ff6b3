import io

import pytest
from hypothesis import given, strategies as st
from PIL import Image, features

from ladder.ratings.rivalries import rivalry_between
from laureate.web.sharing.canvas import fitted, oklch, width_of
from laureate.web.sharing.card import Card
from laureate.web.sharing.typefaces import SANS, SERIF, drawable, runs_of
from players.enrolment import create_player
from players.spelling import LONGEST_NAME
from tests.builders import day, make_ladder, play, player

ADDRESS = "/rivalries/ann/bo/card.png"


def test_the_card_is_a_png_of_link_preview_size_that_follows_the_record(client, db):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    first = client.get(ADDRESS)
    image = Image.open(io.BytesIO(first.content))
    assert (first["Content-Type"], image.format, image.size) == ("image/png", "PNG", (1200, 630))
    assert client.get(ADDRESS, headers={"If-None-Match": first["ETag"]}).status_code == 304

    play(ladder, "Bo", "Ann")
    second = client.get(ADDRESS, headers={"If-None-Match": first["ETag"]})
    bars = [Image.open(io.BytesIO(reply.content)).getpixel((900, 451)) for reply in (first, second)]
    assert bars == [(0x7C, 0xCF, 0xA6), (0xE2, 0xBD, 0x62)]


def test_the_card_says_what_the_page_says(db):
    ladder = make_ladder("word", established_games=4)
    for number, outcome in enumerate(["side2", "draw", "side1", "side1"]):
        play(ladder, "Ann", "Bo", outcome, day(number))
    card = Card.of(rivalry_between(player("Ann"), player("Bo")), "Harbour")
    assert card.heading == "RIVALRY · 4 GAMES SINCE JANUARY 2024"
    assert (card.record, card.draws) == ((2, 1, 1), "1 draw")
    assert [letter for _, letter in card.recent] == ["B", "=", "A", "A"]
    assert card.outlook.endswith("2 in a row for Ann")
    assert card.corners[0].standing.endswith("· Scholar")


def test_a_card_can_be_for_one_ladder(client, db):
    play(make_ladder(), "Ann", "Bo")
    before = client.get(ADDRESS).content
    play(make_ladder("word"), "Bo", "Ann")
    assert client.get(f"{ADDRESS}?ladder=duel").content == before
    assert client.get(ADDRESS).content != before


@pytest.mark.parametrize("query", ["?ladder=chess", "?ladder=%00"])
def test_an_unknown_ladder_has_no_card(client, db, query):
    play(make_ladder(), "Ann", "Bo")
    assert client.get(ADDRESS + query).status_code == 404


@pytest.mark.parametrize("name", ["Ш" * LONGEST_NAME, "🎲", "李明", "\U000f0000", "ß ß"])
def test_any_name_gets_a_card_before_and_after_a_meeting(client, db, name):
    address = f"/rivalries/{create_player(name).slug}/{create_player('Bo').slug}/card.png"
    assert client.get(address).status_code == 200
    play(make_ladder(), name, "Bo")
    assert client.get(address).status_code == 200


@pytest.mark.parametrize("face", [SERIF, SANS])
def test_latin_and_cyrillic_are_drawn_in_the_cards_own_fonts(face):
    names = "Åse Bjørn Inês Łukasz Şükrü Nguyễn Þóra Дмитрий Ёжик Їжак Ґалаґан Ђорђе Әлия"
    assert runs_of(drawable(names), face) == [(face, names)]


@pytest.mark.parametrize("name", ["🦊", "Wei 🎲", "Արամ", "ნინო"])
def test_emoji_and_other_alphabets_are_drawn_as_written(name):
    assert drawable(name) == name


@pytest.mark.skipif(not features.check("raqm"), reason="FriBiDi is not installed")
def test_words_from_the_right_keep_their_order_within_an_english_line():
    assert drawable("محمد علي שרה अर्जुन สมชาย") == "محمد علي שרה अर्जुन สมชาย"
    assert [run.text for run in runs_of("for محمد علي", SANS)] == ["for ", "علي", " ", "محمد"]
    assert [run.text for run in runs_of("علي (دبي) 12", SANS)] == ["12 (", "دبي", ") ", "علي"]
    assert [run.text for run in runs_of("Ann (دبي)", SANS)] == ["Ann (", "دبي", ")"]


def test_a_word_that_no_font_has_is_left_out_and_never_respelled(db):
    assert drawable("Abe አበበx") == "Abe"
    ladder = make_ladder()
    for number in range(3):
        play(ladder, "አበበ", "Bo", at=day(number))
    card = Card.of(rivalry_between(player("አበበ"), player("Bo")), "Harbour")
    assert card.corners[0].initials == ""
    assert "in a row" not in card.outlook


@given(st.text("WШi. ", min_size=1, max_size=2 * LONGEST_NAME))
def test_a_name_never_outgrows_its_place(name):
    lines, size = fitted(name, SERIF, range(44, 25, -9), 370, most_lines=2)
    assert len(lines) <= 2
    assert all(width_of(line, SERIF, size) <= 370 for line in lines)
    assert name.replace(" ", "").startswith("".join(lines).replace(" ", "").rstrip("…"))


def test_avatar_colours_are_those_of_css():
    assert oklch(0.62796, 0.25768, 29.234) == "#ff0000"
    assert oklch(0.59987, 0, 0) == "#808080"
