import pytest
from django.core.exceptions import PermissionDenied

from core.refusals import Refusal
from ladder.actions.corrections import void_game
from ladder.actions.previews import previewable, propose
from ladder.models import Change, Ladder
from ladder.replay import scheduling
from tests.builders import assert_fresh, make_account, make_ladder, ratings, work

pytestmark = pytest.mark.django_db


@previewable("test.void")
def void_first_game(*, by, reason, ladder):
    return void_game(Ladder.objects.get(pk=ladder).games.earliest("pk"), by=by, reason=reason)


@pytest.fixture
def proposed(ladder, organiser):
    def proposed(ladders=(ladder,)):
        return propose(
            void_first_game, "Void it", by=organiser, ladders=ladders, back="/", ladder=ladder.pk
        )

    return proposed


@pytest.mark.parametrize("is_long", [False, True])
def test_a_preview_changes_nothing_and_foretells_what_applying_does(
    client, ladder, proposed, monkeypatch, is_long
):
    if is_long:
        monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 2)
    before, logged = ratings(ladder), Change.objects.count()
    address = proposed()
    assert client.get(address).has_header("Refresh") == is_long
    work()
    (foretold,) = client.get(address).context["moves"]
    assert (ratings(ladder), Change.objects.count()) == (before, logged)

    response = client.post(address, {"reason": "Never played"})
    work()
    change = Change.objects.latest("pk")
    assert (response.url, change.reason) == (change.get_absolute_url(), "Never played")
    shown = {str(move.player): move.after for move in foretold.largest}
    assert shown.pop("Ann") == ladder.show(ladder.formula.start.rating)
    assert shown == {name: ladder.show(rating) for name, rating in ratings(ladder).items()}
    assert_fresh()


def test_a_double_click_applies_once(client, proposed):
    address = proposed()
    assert client.post(address).url == client.post(address).url
    assert Change.objects.filter(action="game.voided").count() == 1


def test_the_right_to_the_ladder_is_checked_again_on_applying(client, proposed, organiser):
    address = proposed()
    organiser.ladders.clear()
    assert client.post(address).status_code == 403
    assert not Change.objects.filter(action="game.voided").exists()


def test_a_write_may_not_reach_a_ladder_that_was_not_announced(proposed, organiser):
    organiser.ladders.set([make_ladder(slug="other")])
    with pytest.raises(PermissionDenied):
        proposed(ladders=[])


def test_a_preview_is_its_owners_alone(client, proposed):
    address = proposed()
    client.force_login(make_account("root", admin=True))
    assert client.post(address).status_code == 404


def test_a_refusal_reaches_the_form_that_proposed(ladder, proposed):
    void_first_game(by=None, reason="", ladder=ladder.pk)
    with pytest.raises(Refusal, match="already void"):
        proposed()


def test_a_refusal_on_applying_keeps_the_reason(client, ladder, proposed):
    address = proposed()
    void_first_game(by=None, reason="", ladder=ladder.pk)
    page = client.post(address, {"reason": "Never played"}).text
    assert "already void" in page
    assert "Never played" in page
