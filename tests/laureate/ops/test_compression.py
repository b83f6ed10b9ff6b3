import gzip

import pytest
from django.urls import reverse

from tests.builders import make_account, make_ladder, play
from tests.laureate.web.members.visitors import signed_in

pytestmark = pytest.mark.django_db

GZIP = {"Accept-Encoding": "br, gzip"}


@pytest.fixture
def member():
    play(make_ladder(), "Ann", "Bo")
    return signed_in(make_account("ann"))


def test_a_page_is_compressed_for_those_who_ask(member):
    plain, packed = member.get("/"), member.get("/", headers=GZIP)
    assert gzip.decompress(packed.content) == plain.content
    assert (plain.get("Content-Encoding"), packed["Content-Encoding"]) == (None, "gzip")
    assert int(packed["Content-Length"]) == len(packed.content)
    assert packed["ETag"] == f"W/{plain['ETag']}"
    assert "Accept-Encoding" in plain["Vary"]


def test_a_pages_length_does_not_tell_how_well_it_compresses(member):
    assert len({len(member.get("/", headers=GZIP).content) for _ in range(8)}) > 1


def test_a_picture_is_left_as_it_is(member):
    picture = member.get(reverse("rivalry_image", args=["ann", "bo"]), headers=GZIP)
    assert picture.content.startswith(b"\x89PNG")
