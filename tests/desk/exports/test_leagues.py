"""What a tournament is, beyond its name, comes back from a ladder's export."""

import io
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from desk.games import submit_game
from desk.imports.parsing.parts import Part
from tests.builders import day, make_ladder, placings_game, play, player
from tests.tournaments.builders import make_tournament, standings
from tournaments.leagues.dealing import deal
from tournaments.leagues.stages import draw_knockout
from tournaments.models import Tournament
from tournaments.night.actions import start_night


@pytest.fixture
def copied(client, tmp_path, db):
    """Imports the ladder's export into a new one, and gives that one's tournaments."""

    def copied(ladder, edit=str):
        file, copy = tmp_path / "games.csv", make_ladder(ladder.preset, "copy")
        text = client.get(f"/ladders/{ladder.slug}/games.csv").getvalue().decode("utf-8-sig")
        file.write_text(edit(text))
        call_command("import_results", file, ladder="copy", stdout=io.StringIO())
        return Tournament.objects.filter(ladder=copy)

    return copied


def shapes(tournaments):
    return sorted(
        (
            each.name,
            each.starts_on,
            each.position,
            each.stage,
            each.parent and each.parent.starts_on,
        )
        for each in tournaments.exclude(parent=None)
    )


def test_each_month_keeps_its_own_divisions(copied):
    ladder = make_ladder()
    for start in (0, 28, 56):
        event = make_tournament(ladder, "Boxes", "ABCD", day(start).date())
        deal(event, [[player("A"), player("B")], [player("C"), player("D")]], by=None)
        for pair in ("CD", "AB", "AC"):
            play(ladder, *pair, at=day(start), tournament_id=event.pk)
    copies = copied(ladder)
    assert shapes(copies) == shapes(Tournament.objects.filter(ladder=ladder))
    assert [each.format for each in copies.filter(parent=None)] == ["divisions"] * 3


def test_a_closing_knockout_still_gives_the_only_title(copied):
    ladder = make_ladder()
    event = make_tournament(ladder, "Open", "AB", day(0).date())
    play(ladder, "A", "B", at=day(0), tournament_id=event.pk)
    final = draw_knockout(event, 2, by=None)
    play(ladder, "B", "A", at=day(0.1), tournament_id=final.pk)
    knockout = copied(ladder).giving_titles().get()
    assert (knockout.label, knockout.parent.games.count()) == ("Knockout", 1)


def test_points_for_places_come_back_and_a_club_night_gives_no_title(copied):
    ladder = make_ladder("placings")
    event = make_tournament(ladder, "Day", starts_on=date(2024, 1, 1), place_points=[5, 3, 2])
    for each in (event, start_night(ladder, by=None)):
        submit_game(ladder, placings_game("A", "B", "C", tournament_id=each.pk), by=None)
    assert standings(copied(ladder).giving_titles().get()) == standings(event)


@pytest.mark.parametrize("setup", ["[]", '{""colour"": 1}', '{""team_size"": 2}', '{""event"": 7}'])
def test_a_garbled_set_up_is_refused_with_its_line(copied, setup):
    ladder = make_ladder()
    night = start_night(ladder, by=None)
    play(ladder, "A", "B", tournament_id=night.pk)
    written = Part.of(night).as_cell().replace('"', '""')
    with pytest.raises(CommandError, match="line 2"):
        copied(ladder, lambda text: text.replace(written, setup))
