"""People at Discord, whose commands and presses reach the site as Discord sends them."""

import json
from itertools import count

from allauth.socialaccount.models import SocialAccount
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.test import Client
from django.utils import timezone

from tests.builders import make_account
from tests.laureate.discord.stand_in import APPLICATION_ID, Request, faults_of

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
PUBLIC_KEY = KEY.public_key().public_bytes_raw().hex()
ADDRESS = "/discord/interactions/"
EPHEMERAL = 64
snowflakes = map(str, count(10**17))


def signature(body, *, key=KEY, age=0):
    at = str(int(timezone.now().timestamp()) - age)
    return {"X-Signature-Timestamp": at, "X-Signature-Ed25519": key.sign(at.encode() + body).hex()}


def deliver(payload):
    body, client = json.dumps(payload).encode(), Client(enforce_csrf_checks=True)
    response = client.post(ADDRESS, body, "application/json", headers=signature(body)).json()
    as_callback = ("POST", "/interactions/1/token/callback", {})
    assert not faults_of(Request(*as_callback, {"Content-Type": "application/json"}, response))
    return Answer(payload, response)


class Answer:
    def __init__(self, payload, response):
        self.payload, self.type, self.data = payload, response["type"], response.get("data", {})
        self.id = next(snowflakes)
        self.content = self.data.get("content", "")
        self.text = self.content.replace("\\", "")
        self.is_private = bool(self.data.get("flags", 0) & EPHEMERAL)
        rows = self.data.get("components", [])
        self.buttons = {b["label"]: b["custom_id"] for row in rows for b in row["components"]}


class User:
    def __init__(self, name=None, locale="en-US"):
        """With a name, they are a member who plays under it and has linked their account."""
        self.id, self.locale = next(snowflakes), locale
        if name:
            self.account = make_account(name.lower(), plays_as=name)
            SocialAccount.objects.create(user=self.account, provider="discord", uid=self.id)

    def payload(self, type, data, **rest):
        return {
            "id": next(snowflakes),
            "application_id": APPLICATION_ID,
            "token": "interaction-token",
            "type": type,
            "data": data,
            "locale": self.locale,
            "guild_id": "7",
            "member": {"user": {"id": self.id}},
            **rest,
        }

    def run(self, command, **options):
        given = [{"name": name, "value": value} for name, value in options.items()]
        return deliver(self.payload(2, {"name": command, "options": given}))

    def choices(self, command, **options):
        """While the last of the options is being typed."""
        given = [{"name": name, "value": value} for name, value in options.items()]
        given[-1]["focused"] = True
        answer = deliver(self.payload(4, {"name": command, "options": given}))
        return [choice["value"] for choice in answer.data["choices"]]

    def press(self, answer, label):
        message = {"id": answer.id, "flags": answer.data["flags"]}
        return deliver(self.payload(3, {"custom_id": answer.buttons[label]}, message=message))

    def fill_in(self, dialog, text):
        rows = [{"type": 1, "components": [{"type": 4, "custom_id": "text", "value": text}]}]
        data = {"custom_id": dialog.data["custom_id"], "components": rows}
        return deliver(self.payload(5, data, message=dialog.payload["message"]))
