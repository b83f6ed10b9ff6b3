"""What members and organisers do on a match's pages."""

from ladder.models import Ladder
from matchmaking.models import Match, Report
from tests.laureate.web.members.visitors import words
from tests.laureate.web.results import sending


def send(client, url, **data):
    return words(client.post(url, data, follow=True))


def answer(client, action, **data):
    match, report = Match.objects.latest("pk"), Report.objects.last()
    data = {"report": report.pk if report else ""} | data
    return send(client, f"/matches/{match.pk}/answer/", action=action, **data)


def invite(client, slug="bo", **data):
    return send(client, f"/players/{slug}/challenge/", ladder=Ladder.objects.get().pk, **data)


def played(client, opponent="Bo", kind="rated", **data):
    data = {"opponent": opponent, "kind": kind, "outcome": "side1"} | data
    return send(client, "/ladders/word/report/", **data)


def state():
    return Match.objects.latest("pk").state


def fill_in(page, **typed):
    """Sends the result form of a page that may have been opened long before."""
    _address, values = sending.Forms(page.text).found[-1]
    return send(page.client, page.request["PATH_INFO"], **values | typed)


def ruling_page(client):
    return client.get(f"/desk/disputes/{Match.objects.latest('pk').pk}/")


def enter(client, winner, loser, **typed):
    typed = sending.seats(winner, loser) | {"outcome": "side1"} | typed
    return words(sending.send(client.get("/ladders/word/enter/"), typed))
