"""Sends a page's form as a browser would: all that it holds, with some fields typed over."""

from html.parser import HTMLParser

ODD = ["", "\0", "nan", "inf", "-1", "0", "9" * 400, "0001-01-01", "9999-12-31", "+ ", "+ \x01"]


class Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.select = [], None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.values = {}
            if attrs.get("method") == "post":
                self.found.append((attrs.get("action"), self.values))
        elif tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and self.select:
            if "selected" in attrs or self.select not in self.values:
                self.values[self.select] = attrs["value"]
        elif tag == "input" and attrs.get("type") not in ("checkbox", "radio"):
            self.values[attrs["name"]] = attrs.get("value", "")
        elif tag == "input" and "checked" in attrs:
            self.values[attrs["name"]] = attrs.get("value", "on")

    def handle_endtag(self, tag):
        if tag == "select":
            self.select = None


def form_of(page, action=None):
    """The address and values of the page's first form, or of the one with this action."""
    found = Forms(page.text).found
    address, values = next(form for form in found if action in (None, form[0]))
    return address or page.request["PATH_INFO"], values


def send(page, typed=None, *, action=None):
    address, values = form_of(page, action)
    return page.client.post(address, values | (typed or {}), follow=True)


def seats(*names, **columns):
    """What is typed in the rows: the players, and a list for each further field."""
    return {
        f"seat{number}-{field}": value
        for field, values in ({"player": names} | columns).items()
        for number, value in enumerate(values, 1)
    }
