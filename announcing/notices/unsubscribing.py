"""The link in every notice by mail. It needs no sign-in, so all that it can do is stop them."""

from django.core import signing
from django.urls import reverse

from players.models import Account

SALT = "unsubscribe"


def unsubscribe_path(account: Account) -> str:
    return reverse("unsubscribe", args=[signing.dumps(account.pk, salt=SALT)])


def account_with(code: str) -> Account | None:
    try:
        return Account.objects.filter(pk=signing.loads(code, salt=SALT)).first()
    except signing.BadSignature:
        return None
