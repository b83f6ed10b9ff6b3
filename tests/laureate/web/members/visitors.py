from html import unescape

from django.test import Client
from django.utils.html import strip_tags


def signed_in(account):
    client = Client()
    client.force_login(account)
    return client


def words(response):
    """A page's text, as one line."""
    return " ".join(unescape(strip_tags(response.text)).split())
