import re
from html import unescape

from django.utils.html import strip_tags


def text_at(client, address, **query):
    """A page's main content as a reader sees it, on one line."""
    response = client.get(address, query)
    assert response.status_code == 200
    main = re.search(r"<main.*</main>", response.text, re.DOTALL)[0]
    return " ".join(unescape(strip_tags(re.sub(r"</(td|th|dt|li)>", " ", main))).split())
