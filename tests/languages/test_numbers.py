"""Numbers and dates, as people read and type them."""

from datetime import UTC, datetime

import pytest
from django.utils.translation import override
from hypothesis import given, strategies as st

from ladder.models import Ladder
from laureate.web.forms import NumberField
from laureate.web.tournaments.shapes import PointsField
from tests.builders import make_account, make_ladder, play
from tests.languages.catalogues import TRANSLATED
from tournaments.models import Tournament

LANGUAGES = ["en-gb", *TRANSLATED]


@pytest.fixture
def new_tournament(db, client):
    client.force_login(make_account("olga", organises=[make_ladder()]))

    def send(k, language):
        values = {"name": "Cup", "starts_on": "2024-01-01", "format": "swiss", "k": k}
        headers = {"Accept-Language": language}
        return client.post("/ladders/duel/tournaments/new/", values, headers=headers)

    return send


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("typed", ["1,5", "1.5"])
def test_a_decimal_comma_and_a_point_are_taken_in_every_language(new_tournament, language, typed):
    new_tournament(typed, language)
    assert Tournament.objects.get().k == 1.5


@pytest.mark.parametrize(("language", "typed"), [("en-gb", "1,500"), ("de", "1.500")])
def test_what_may_be_thousands_is_asked_about_and_kept(new_tournament, language, typed):
    page = new_tournament(typed, language)
    assert "1500" in page.context["form"].errors["k"][0]
    assert f'value="{typed}"' in page.text
    assert not Tournament.objects.exists()


@given(st.sampled_from(LANGUAGES), st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_that_a_form_shows_is_read_back_as_it_was(language, number):
    with override(language):
        assert NumberField().clean(NumberField().prepare_value(number)) == number


@given(st.sampled_from(LANGUAGES), st.lists(st.integers(-40, 400), min_size=2, max_size=6))
def test_so_is_a_list_of_points(language, quarters):
    points = [each / 4 for each in quarters]
    with override(language):
        assert PointsField().clean(PointsField().prepare_value(points)) == points


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("language", "sign", "day"),
    [("en-gb", ".", "5 March 2024"), ("de", ",", "5. März 2024"), ("ru", ",", "5 марта 2024")],
)
def test_a_page_writes_ratings_and_days_in_its_language(client, language, sign, day):
    game = play(make_ladder("backgammon"), "Ann", "Bob", at=datetime(2024, 3, 5, tzinfo=UTC))
    page = client.get(game.get_absolute_url(), headers={"Accept-Language": language}).text
    assert f"{Ladder.objects.get().settings['start_rating']:.0f}{sign}0" in page
    assert day in page
