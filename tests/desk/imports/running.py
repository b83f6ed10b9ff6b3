"""Running `import_results` on files that a test writes, and reading back what it stored."""

from io import StringIO

from django.core.management import call_command

from ladder.models import BaseTournament, Batch, Game
from players.models import Name, Player
from tests.builders import DATA

SAMPLES = DATA / "imports"


def run_import(ladder, *arguments):
    out = StringIO()
    call_command("import_results", *map(str, arguments), "--ladder", ladder.slug, stdout=out)
    return out.getvalue()


def games(ladder):
    return list(ladder.games.filter(is_void=False).oldest_first().with_seats())


def headlines(ladder):
    return [game.headline for game in games(ladder)]


def names():
    return sorted(map(str, Player.objects.all()))


def assert_nothing_stored():
    for rows in (
        Game.including_unpublished,
        Player.objects,
        Name.objects,
        BaseTournament.objects,
        Batch.objects,
    ):
        assert not rows.exists()
