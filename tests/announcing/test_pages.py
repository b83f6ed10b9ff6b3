import re

import pytest
from standardwebhooks import Webhook

from announcing.models import Receiver
from announcing.outbox import send_now
from core.secrets import seal, unseal
from desk.erasing import erase_account
from ladder.actions.corrections import void_game
from players.models import Account, Club
from tests.builders import day, make_account, make_ladder, play

ADDRESS = "https://bot.example/private-path"


@pytest.fixture
def organiser(client, ladder, network):
    client.force_login(account := make_account("olga", organises=[ladder]))
    return account


def add(client, **fields):
    usual = {"address": ADDRESS, "ladder": "word", "topics": ["results"]}
    return client.post("/desk/webhooks/", usual | fields)


def press(client, button, **fields):
    return client.post(f"/desk/webhooks/{Receiver.objects.get().pk}/{button}/", fields, follow=True)


def test_secrets_are_shown_once(client, organiser):
    added, webhook = add(client), Receiver.objects.get()
    assert webhook.secret in added.text
    assert "no-store" in added["Cache-Control"]
    assert "connected already" in add(client).text
    for path in ("/desk/webhooks/", webhook.get_absolute_url(), "/changes/", "/me/data.json"):
        page = client.get(path).text
        assert f"webhook {webhook.pk}" in page.lower()
        assert webhook.secret not in page
        assert "private-path" not in page
    assert "webhook" not in client.get("/api/v1/changes/").text


def test_a_refused_address_stays_in_the_form(client, organiser):
    page = add(client, address="http://bot.example/typed").text
    assert "must start with https://" in page
    assert 'value="http://bot.example/typed"' in page


def test_an_organiser_connects_only_their_own_ladders(client, organiser):
    make_ladder("duel")
    add(client, ladder="duel")
    add(client, ladder="")
    assert not Receiver.objects.exists()
    client.force_login(make_account("root", admin=True))
    add(client, ladder="")
    path = Receiver.objects.get(ladder=None).get_absolute_url()
    client.force_login(organiser)
    assert client.get(path).status_code == 404


def turn_members_only(organiser):
    Club(members_only=True).save()


def dismiss(organiser):
    organiser.ladders.set([make_ladder("duel")])


def suspend(organiser):
    Account.objects.filter(pk=organiser.pk).update(is_active=False)


@pytest.mark.parametrize("lose_right", [turn_members_only, dismiss, suspend, erase_account])
def test_a_webhook_ends_with_the_right_to_connect_it(
    client, ladder, organiser, network, lose_right
):
    add(client)
    play(ladder, "Ada", "Bo")
    lose_right(organiser)
    send_now()
    assert (network.tried, Receiver.objects.get().stopped) == ([], "barred")

    client.force_login(make_account("root", admin=True))
    press(client, "resume")
    send_now()
    assert len(network.tried) == 1


def test_on_a_members_only_site_an_organiser_can_only_stop_and_remove(client, organiser, webhook):
    turn_members_only(organiser)
    assert "only its administrator" in add(client).text
    assert client.post(webhook.get_absolute_url(), {"topics": "matches"}).status_code == 403
    assert press(client, "test").status_code == 403
    assert "Nothing is being sent" in press(client, "stop").text
    assert press(client, "resume").status_code == 403
    assert "No webhooks yet" in press(client, "remove").text


def test_a_test_goes_first_and_is_tried_once(client, ladder, organiser, webhook, listener):
    play(ladder, "Ada", "Bo")
    listener.answers = [(503, {"Retry-After": "600"}), 404]
    send_now()
    press(client, "test")
    send_now()
    assert listener.actions == ["game.recorded", "webhook.tested", "game.recorded"]
    test, game = (Webhook(webhook.secret).verify(r.body, r.headers) for r in listener.requests[1:])
    assert test.keys() == game.keys()
    page = client.get(webhook.get_absolute_url()).text
    assert re.search(r"Entered game.*204.*2 tries.*Delivered.*a test.*404.*Failed", page, re.S)


def test_resuming_from_now_skips_what_was_missed(client, ladder, organiser, webhook, listener):
    press(client, "stop")
    play(ladder, "Ada", "Bo")
    send_now()
    assert "1 message is waiting" in client.get(webhook.get_absolute_url()).text
    press(client, "resume", skip="")
    later = play(ladder, "Ada", "Bo", at=day(1))
    send_now()
    assert listener.games == [later.pk]


def test_choosing_other_events(client, ladder, organiser, webhook, listener):
    path = webhook.get_absolute_url()
    version = client.get(path).context["form"].stored_version
    assert client.post(path, {"topics": "corrections", "version": version}).status_code == 302
    void_game(play(ladder, "Ada", "Bo"), by=None)
    send_now()
    assert listener.actions == ["game.voided"]


def test_one_that_another_secret_key_exported_must_be_added_again(
    client, organiser, webhook, settings
):
    sealed, settings.SECRET_KEY = seal(webhook.address), "another"
    Receiver.objects.update(address=unseal(sealed), stopped="restored")
    client.force_login(organiser)
    assert "Add it again" in press(client, "resume").text
    assert Receiver.objects.get().stopped
