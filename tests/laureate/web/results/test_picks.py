from ladder.models import Game
from tests.laureate.web.results.sending import form_of, seats, send

FOLDED = '<details class="pick-switch">'


def test_picks_are_folded_until_used_and_then_suggested(client, organise):
    page = client.get(f"/ladders/{organise().slug}/enter/")
    assert FOLDED in page.text
    page = send(page, seats("+ Ada", "+ Bo", pick=[" Ryu ", "<Ken>"]) | {"outcome": "side1"})
    assert FOLDED not in page.text
    assert '<option value="&lt;Ken&gt;"><option value="Ryu">' in page.text
    edit = client.get(f"/games/{Game.objects.get().pk}/edit/")
    assert form_of(edit)[1]["seat1-pick"] == "Ryu"


def test_a_pick_that_is_too_long_is_refused_and_kept(client, organise):
    page = client.get(f"/ladders/{organise().slug}/enter/")
    page = send(page, seats("+ Ada", "+ Bo", pick=["", "x" * 61]) | {"outcome": "side1"})
    assert "Pick can have at most 60 characters." in page.text
    assert form_of(page)[1]["seat2-pick"] == "x" * 61
