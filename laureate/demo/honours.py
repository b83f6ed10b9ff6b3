"""The demo's own look, and a season whose champion changed after its end."""

from datetime import timedelta

from django.core.files.base import ContentFile

from desk.games import submit_game
from desk.honours.refreshing import refresh_honours
from desk.look import change_look, store_logo
from ladder.actions.champions import announce_champions
from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft
from ladder.models import KnownChampions, Ladder
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from laureate.web.sharing.canvas import Canvas
from laureate.web.sharing.typefaces import SERIF

ACCENT = "#14566b"
WELCOME = """We meet every Tuesday from seven, upstairs at the Old Customs House.
Newcomers are welcome, and the first cup of tea is on us."""
MOST_LATE_RESULTS = 10


def dress_club() -> None:
    tile = Canvas(288, 288, "#fff")
    tile.box(0, 0, 288, 288, 44, ACCENT)
    tile.text(136, 206, "H", SERIF, 190, "#fff")
    tile.text(238, 256, "4", SERIF, 64, "#e2bd62")
    logo = store_logo(ContentFile(tile.png()))
    change_look({"logo_id": logo.pk, "accent": ACCENT, "welcome": WELCOME}, by=None)


def crown_champions() -> None:
    """Last month ends as it would on a running site, and then late results decide it otherwise."""
    ladder = Ladder.objects.get(slug="backgammon")
    season = ladder.seasons.ended().reverse()[0]
    KnownChampions.objects.filter(season=season).delete()
    announce_champions()
    leaders = [row.player for row in Leaderboard(Scope(ladder, season))[:2]]
    for number in range(MOST_LATE_RESULTS):
        if Leaderboard(Scope(ladder, season))[:1][0].player != leaders[0]:
            break
        seats = [seat_for(player.main_name, side=side) for side, player in enumerate(leaders, 1)]
        at = season.ends_at - timedelta(minutes=200 - 15 * number)
        submit_game(ladder, GameDraft(at, seats, "side2", note="Handed in late"), by=None)
        ladder.refresh_from_db()
    announce_champions()
    refresh_honours(wait=True)
