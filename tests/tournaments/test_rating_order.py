"""Rounds are rated in order, and tournaments of one day in the order that organisers give."""

from datetime import UTC, date, datetime

import pytest
from django.core.management import call_command
from django.utils import timezone

from ladder.actions.undoing import undo
from ladder.models import Change, Game
from tests.builders import assert_fresh, day, play, ratings, work
from tests.laureate.web.results.sending import form_of, seats, send
from tests.tournaments.builders import make_tournament

MIDNIGHT = datetime(2024, 1, 1, tzinfo=UTC)


def order():
    work()
    assert_fresh()
    return [(game.tournament.slug, game.round) for game in Game.objects.oldest_first()]


def hold(ladder, name, times, **details):
    cup = make_tournament(ladder, name, ["Ann", "Bob", "Cy", "Di"], **details)
    for number, at in enumerate(times, 1):
        play(ladder, "Ann", "Bob", f"side{number % 2 + 1}", at, tournament_id=cup.pk, round=number)
    return cup


@pytest.mark.parametrize("door", ["screen", "form", "api"])
@pytest.mark.parametrize("times", [[MIDNIGHT] * 3, [day(0), day(1), day(2)]], ids=["day", "days"])
def test_a_first_round_result_that_is_entered_last(organiser, api, ladder, times, door):
    hold(ladder, "Open", times, ends_on=times[-1].date())
    if door == "screen":
        typed = {"row-0-player1": "Cy", "row-0-player2": "Di", "row-0-result": "draw"}
        send(organiser.get("/tournaments/open/rounds/1/enter/"), typed)
    elif door == "form":
        typed = seats("Cy", "Di") | {"outcome": "draw", "round": "1"}
        page = send(organiser.get("/ladders/word/enter/?tournament=open"), typed)
        assert form_of(page)[1]["played_at_day"] == str(times[-1].date())
    else:
        api.record("Cy", "Di", tournament="open", round=1)
    assert [number for _slug, number in order()] == [1, 1, 2, 3]


def test_an_imported_result_joins_its_round(ladder, tmp_path):
    hold(ladder, "Open", [MIDNIGHT] * 2)
    sheet = tmp_path / "late.csv"
    sheet.write_text("date,player1,player2,result,tournament,round\n2024-01-01,Cy,Di,1-0,Open,1\n")
    call_command("import_results", str(sheet), ladder="word")
    assert order() == [("open", 1), ("open", 1), ("open", 2)]


def test_a_game_that_is_corrected_into_a_round_joins_it(api, ladder):
    hold(ladder, "Open", [MIDNIGHT] * 2)
    stray = play(ladder, "Cy", "Di", at=day(9))
    api.patch(f"games/{stray.pk}/", {"tournament": "open", "round": 1, "played_at": str(MIDNIGHT)})
    assert order() == [("open", 1), ("open", 1), ("open", 2)]


def test_a_given_time_stands_and_so_does_now_for_an_overrunning_round(api, ladder):
    hold(ladder, "Open", [day(0), day(1)])
    api.record("Cy", "Di", tournament="open", round=1, played_at=str(day(5)))
    api.record("Cy", "Di", tournament="open", round=3)
    days = [game.played_at.date() for game in Game.objects.oldest_first()]
    assert days[2:] == [date(2024, 1, 6), timezone.localdate()]


def test_two_tournaments_of_one_day_change_places_and_back(organiser, ladder):
    hold(ladder, "Open", [MIDNIGHT] * 2)
    blitz = hold(ladder, "Blitz", [MIDNIGHT])
    before = order(), ratings(ladder)
    page = organiser.get("/tournaments/blitz/run/")
    assert "Rated before this one" in page.text
    logged = send(page, action="/tournaments/blitz/order/open/")
    assert "Had Blitz rated before Open" in logged.text
    assert order() == [("blitz", 1), ("open", 1), ("open", 2)]
    assert ratings(ladder) != before[1]

    undone = undo(Change.objects.latest("pk"), by=None)
    assert (order(), ratings(ladder)) == before

    organiser.post("/tournaments/open/order/blitz/", {"after": ""})
    play(ladder, "Cy", "Di", at=MIDNIGHT, tournament_id=blitz.pk, round=2)
    assert order() == [("blitz", 1), ("blitz", 2), ("open", 1), ("open", 2)]
    assert "moved again since" in organiser.post(undone.get_absolute_url(), {"reason": ""}).text


def test_the_api_orders_tournaments_that_share_a_time(api, ladder):
    for name, at in [("Open", MIDNIGHT), ("Blitz", MIDNIGHT), ("Rapid", day(3))]:
        hold(ladder, name, [at])
    api.post("tournaments/blitz/order/", {"before": "open"}, status=200)
    assert order() == [("blitz", 1), ("open", 1), ("rapid", 1)]
    assert len(api.get("changes/", limit=100)["results"][-1]["games"]) == 2
    for other, status in [("open", 409), ("rapid", 400), ("blitz", 400), ("none", 400)]:
        api.post("tournaments/blitz/order/", {"before": other}, status=status)
