import io
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import example, given, strategies as st
from PIL import Image

from core.refusals import Conflict
from desk.erasing import erase_player
from desk.look import change_look
from ladder.actions.undoing import undo
from ladder.models import Change
from players.accents import luminance, palettes_for
from players.enrolment import create_player
from players.models import Club, Logo
from tests.builders import make_account
from tests.desk.exports.test_whole_site import empty_the_site, run
from tests.laureate.web.members.visitors import signed_in, words
from tests.laureate.web.results.sending import send

FORM = "/desk/site/look/"
THEMES = Path(__file__).parents[3].joinpath("static/css/site.css").read_text().split(":root")[1:3]


def picture(size=(40, 20), format="PNG", mode="RGB", tail=b"", **options):
    Image.new(mode, size).save(file := io.BytesIO(), format, **options)
    return SimpleUploadedFile("logo.png", file.getvalue() + tail)


@pytest.fixture
def admin(db):
    return signed_in(make_account("root", admin=True))


def test_the_home_page_shows_the_logo_the_colour_and_the_welcome_as_text(admin, client):
    typed = {"logo": picture(), "accent": "#7A1F3D", "welcome": "Tuesdays\r\n<b>at 7</b>"}
    send(admin.get(FORM), typed)
    home = client.get("/").text
    assert "Tuesdays<br>&lt;b&gt;at 7&lt;/b&gt;" in home
    assert "--laurel: #7a1f3d" in home
    assert client.get(re.search(r'class="logo" src="(.*?)"', home)[1]).status_code == 200

    send(admin.get(FORM), {"remove_logo": "on", "remove_accent": "on"})
    assert not re.search('--laurel|class="logo"|Tuesdays', client.get("/").text)
    assert client.get("/logo.png").status_code == 404


def test_a_logo_is_turned_upright_shrunk_and_stripped_of_all_but_its_pixels(admin, client):
    exif = Image.Exif()
    exif[274], exif[315] = 6, "Private"  # Taken on its side, and by whom.
    send(admin.get(FORM), {"logo": picture((1200, 600), "JPEG", tail=b"Private", exif=exif)})
    served = client.get("/logo.png")
    image = Image.open(io.BytesIO(served.content))
    assert (served["Content-Type"], image.format, image.size) == ("image/png", "PNG", (144, 288))
    assert b"Private" not in served.content
    assert client.get("/logo.png", headers={"If-None-Match": served["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (lambda: {"logo": SimpleUploadedFile("a.svg", b"<svg/>")}, "cannot be read as a PNG"),
        (lambda: {"logo": SimpleUploadedFile("a.png", picture().read()[:50])}, "cannot be read"),
        (lambda: {"logo": picture(tail=bytes(5 * 2**20))}, "at most 5 MB"),
        (lambda: {"logo": picture((6000, 5000), mode="1")}, "at most 25 megapixels"),
        (lambda: {"logo": picture(), "accent": "red;}"}, "Write the colour like this"),
        (lambda: {"welcome": "Tuesdays" * 126}, "at most 1000 characters, and this has 1008"),
    ],
)
def test_a_refusal_names_its_cause_keeps_the_text_and_stores_nothing(admin, typed, cause):
    reply = words(send(admin.get(FORM), {"welcome": "Tuesdays"} | typed()))
    assert cause in reply
    assert "Tuesdays" in reply
    assert (Logo.objects.count(), Change.objects.count()) == (0, 0)


def test_a_stale_tab_saves_nothing(admin):
    stale = admin.get(FORM)
    send(admin.get(FORM), {"logo": picture()})
    assert "this has changed since you opened it" in words(send(stale, {"welcome": "Hello"}))


def test_an_undo_brings_back_the_earlier_logo(admin, client):
    send(admin.get(FORM), {"logo": picture((10, 10))})
    first = client.get("/logo.png").content
    send(admin.get(FORM), {"logo": picture((30, 30)), "welcome": "Hello"})
    earlier, later = Change.objects.order_by("pk")
    assert "Hello" in words(admin.get(later.get_absolute_url()))
    with pytest.raises(Conflict):
        undo(earlier, by=None)
    send(send(admin.get(later.get_absolute_url())))
    assert (client.get("/logo.png").content, Club.current().welcome) == (first, "")
    assert client.get("/api/v1/changes/").json()["results"] == []


def test_a_members_only_site_shows_strangers_neither_logo_nor_welcome(admin, client):
    send(admin.get(FORM), {"logo": picture(), "welcome": "Tuesdays"})
    Club.objects.update(members_only=True)
    for address in ("/", "/logo.png"):
        reply = client.get(address, follow=True)
        assert reply.request["PATH_INFO"] == "/accounts/login/"
        assert not re.search('Tuesdays|class="logo"', reply.text)


def test_an_erased_name_leaves_the_welcome_and_its_log(db):
    ada = create_player("Ada Byron")
    change = change_look({"welcome": "Ask Ada Byron."}, by=None)
    erase_player(ada, by=None)
    change.refresh_from_db()
    assert Club.current().welcome == change.details["after"]["welcome"] == "Ask [erased]."


def test_the_sites_export_holds_the_logo(transactional_db, admin, client, tmp_path):
    send(admin.get(FORM), {"logo": picture()})
    logo = client.get("/logo.png").content
    run("export_site", tmp_path / "site")
    empty_the_site()
    run("import_site", tmp_path / "site")
    assert client.get("/logo.png").content == logo


def contrast(one, other):
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def test_contrast_is_that_of_wcag():
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)
    assert contrast("#ff0000", "#000000") == pytest.approx(5.25, abs=0.005)


@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\x00")
@example(b"\xff\xff\xff")
@example(b"\x00\x00\xff")
def test_any_accent_is_readable_in_both_themes(levels):
    for theme, (accent, tint) in zip(THEMES, palettes_for(f"#{levels.hex()}"), strict=True):
        tokens = dict(re.findall(r"--([\w-]+): (#\w+)", theme.replace("#fff;", "#ffffff;")))
        for ground in ("paper", "card", "on-laurel", "gold-tint", "down-tint"):
            assert contrast(accent, tokens[ground]) >= 4.5
        for text in (accent, *(tokens[name] for name in ("ink", "soft", "gold", "up", "down"))):
            assert contrast(text, tint) >= 4.5
