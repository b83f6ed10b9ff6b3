"""Short ways to set up events with divisions, and to use their forms as a browser would."""

from html.parser import HTMLParser

from django.utils import timezone

from desk.games import submit_games
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.undoing import undo
from ladder.models import Change, StartingRating
from tests.builders import duel, player
from tests.tournaments.builders import make_tournament
from tournaments.leagues.dealing import deal, divisions_of
from tournaments.rounds import Schedule
from tournaments.tables import Table


def rated_event(ladder, names, **details):
    """Its entrants are stronger the earlier they come in the alphabet."""
    event = make_tournament(ladder, "League", names, timezone.localdate(), **details)
    starts = [StartingRating(player=player(name), rating=2500 - 9 * ord(name)) for name in names]
    set_starting_ratings(ladder, starts, by=None)
    return event


def divided(ladder, *divisions, **settings):
    """Each division is a string, with a letter for each player."""
    event = rated_event(ladder, "".join(divisions))
    settings = {"format": "round_robin"} | settings
    deal(event, [list(map(player, names)) for names in divisions], **settings, by=None)
    event.refresh_from_db()
    return event


def lineup(event):
    tables = map(Table, divisions_of(event))
    return ["".join(sorted(str(r.player) for r in t if not r.is_withdrawn)) for t in tables]


def play_out(event):
    """Whoever comes earlier in the alphabet wins."""
    drafts = [
        duel(*sorted(map(str, (board.first, board.second))), tournament_id=event.pk)
        for schedule in map(Schedule, divisions_of(event) or [event])
        for round in schedule.rounds
        for board in schedule.waiting_boards(round.number)
    ]
    return submit_games(event.ladder, drafts, by=None)


def undo_last(action):
    return undo(Change.objects.filter(action=action).latest("pk"), by=None)


class _PostedForm(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values, self.is_inside, self.select = {}, False, None
        self.textarea = None
        self.feed(page[page.index("<main") :])

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "form":
            self.is_inside = has.get("method") == "post" and not self.values
        elif tag == "select":
            self.select = has["name"]
        elif self.is_inside and tag == "textarea":
            self.textarea = has["name"]
        elif self.is_inside and tag == "option" and "selected" in has:
            self.values[self.select] = has["value"]
        elif self.is_inside and tag == "input" and "name" in has:
            is_unticked = has.get("type") in ("radio", "checkbox") and "checked" not in has
            value = has.get("value", "on" if "checked" in has else "")
            self.values |= {} if is_unticked else {has["name"]: value}

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea], self.textarea = data.strip(), None


def shown(response):
    """What the page's first form for posting would send, untouched."""
    return _PostedForm(response.text).values


def submit(client, address, **changes):
    return client.post(address, shown(client.get(address)) | changes, follow=True)
