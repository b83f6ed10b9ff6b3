"""The guard. No name is really looked up here, and no connection is opened."""

from ipaddress import ip_address

import pytest
from django.core.management import CommandError

from announcing.addresses import is_public
from announcing.models import Delivery
from announcing.outbox import send_now
from announcing.webhooks import add_webhook
from core.refusals import Refusal
from tests.announcing.conftest import PUBLIC_IP, connect
from tests.builders import make_account, play

PRIVATE = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.100 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1 2001::1
"""


@pytest.fixture
def organiser(ladder, network):
    return make_account("olga", organises=[ladder])


def test_which_ip_addresses_are_public():
    public = [PUBLIC_IP, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC_IP}"]
    assert [ip for ip in PRIVATE.split() + public if is_public(ip_address(ip))] == public


def test_the_site_takes_only_public_https(ladder, organiser, network):
    network.hosts["mixed.example"] = [PUBLIC_IP, "10.0.0.1"]
    for address, why in {
        "http://bot.example/": "must start with https",
        "https://127.0.0.1/": "not on the public internet",
        "https://bot.example@127.0.0.1/": "not on the public internet",
        "https://mixed.example/": "not on the public internet",
    }.items():
        with pytest.raises(Refusal, match=why):
            add_webhook(address, ladder, by=organiser)
    assert network.tried == []


def test_the_command_refuses_what_is_no_address(ladder, network):
    hosts = [
        "",
        "a b",
        "a..b",
        "x:0",
        "x:99999",
        "x:y",
        "[::1",
        "xn--",
        "x" * 64,
        "x/\0",
        "x/\udc80",
    ]
    for address in ["bot.example", "file:///x", *(f"https://{host}" for host in hosts)]:
        with pytest.raises(CommandError, match="whole web address"):
            connect(address)


def test_it_connects_to_the_very_address_that_it_checked(ladder, organiser, network):
    add_webhook("https://bot.example/", ladder, ["results"], by=organiser)
    play(ladder, "Ada", "Bo")
    send_now()
    assert network.tried == [(PUBLIC_IP, 443)]


def test_a_name_that_turns_private_is_not_connected_to(ladder, organiser, network):
    add_webhook("https://bot.example/", ladder, ["results"], by=organiser)
    network.hosts["bot.example"] = ["10.0.0.1"]
    play(ladder, "Ada", "Bo")
    send_now()
    assert (network.tried, Delivery.objects.get().problem) == ([], "not_public")
