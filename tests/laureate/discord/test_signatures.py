import time

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.laureate.discord.users import ADDRESS, signature

pytestmark = pytest.mark.usefixtures("application", "db")
PING = b'{"type": 1}'


def send(client, headers, body=PING):
    return client.post(ADDRESS, body, "application/json", headers=headers)


def test_a_signed_ping_is_answered(client):
    assert send(client, signature(PING)).json() == {"type": 1}


@pytest.mark.parametrize(
    "headers",
    [
        dict,
        lambda: signature(b'{"type": 2}'),
        lambda: signature(PING, key=Ed25519PrivateKey.generate()),
        lambda: signature(PING, age=310),
        lambda: signature(PING, age=-310),
        lambda: signature(PING, age=60) | {"X-Signature-Timestamp": str(int(time.time()))},
        lambda: signature(PING) | {"X-Signature-Ed25519": "not hex é"},
        lambda: signature(PING) | {"X-Signature-Ed25519": "abcd"},
    ],
)
def test_a_wrong_or_stale_signature_is_refused(client, headers):
    assert send(client, headers()).status_code == 401


def test_a_site_without_an_application_has_no_such_address(client, settings):
    settings.DISCORD_PUBLIC_KEY = ""
    assert send(client, signature(PING)).status_code == 404
