from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError
from hypothesis import given, strategies as st

from desk.imports.cells.dates import Dates
from players.models import Club
from tests.builders import make_ladder
from tests.desk.imports.running import games, headlines, run_import

pytestmark = pytest.mark.django_db


def results_on(*cells, headings="date"):
    return f"winner;loser;{headings}\n" + "".join(f"Ann;Bo;{cell}\n" for cell in cells)


def times(ladder):
    return [f"{game.played_at:%F %R}" for game in ladder.games.order_by("pk")]


def read(*cells):
    dates = Dates(lambda: cells, "", date(2026, 1, 1))
    return [dates.read(cell) for cell in cells]


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-03-14T19:30", "2025/3/14 19:30", "2025.03.14 19:30:00", "20250314T1930"),
        *("14.03.2025 19:30 Uhr", "14.3.25 kl. 19.30", "14-03-2025 19:30", "14/03/2025 às 19h30"),
        *("3/14/2025 7:30 PM", "3/14/25 7:30pm", "Friday, March 14th, 2025 at 7:30 p.m."),
        *("14. mars 2025 19:30", "vr 14 mrt 2025 19:30", "14 de março de 2025 19:30"),
        *("14 марта 2025 г. 19:30", "Fr., 14. März 2025, 19:30", "14-Mar-25 19:30"),
        *("45730.8125", "45730,8125", "19:30 14.03.2025", "202503141930"),
    ],
)
def test_spellings_of_one_evening(cell):
    assert read(cell) == [datetime(2025, 3, 14, 19, 30)]  # noqa: DTZ001


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-03-14T19:30:00Z", "2025-03-14 20:30+01:00", "2025-03-14 19:30:00 UTC"),
        *("2025/03/14 2:30:00 PM GMT-5", "14.03.2025 20:30 MEZ", "1741980600", "1741980600000"),
        *("Fri, 14 Mar 2025 19:30:00 +0000", "Fri Mar 14 19:30:00 UTC 2025"),
    ],
)
def test_spellings_of_one_instant(cell):
    assert read(cell) == [datetime(2025, 3, 14, 19, 30, tzinfo=UTC)]


@given(
    st.lists(st.dates(date(1900, 1, 1), date(2025, 12, 31)), max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m.%d.%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_one_telling_date_settles_the_order_of_all(days, form):
    days = [*days, date(2025, 3, 14)]
    assert [found.date() for found in read(*(day.strftime(form) for day in days))] == days


def test_dates_that_disagree_about_their_order_are_asked_about(sheet):
    with pytest.raises(CommandError, match="day or the month"):
        run_import(make_ladder(), sheet(results_on("14/03/2025", "03/15/2025")))


@pytest.mark.parametrize(
    ("headings", "cell"),
    [
        ("Datum;Uhrzeit", "14.03.2025;19:30"),
        ("Year;Month;Day;Time", "2025;3;14;7:30 pm"),
        ("Day;Month;Year;Time", "14;March;2025;19:30"),
        ("Time", "2025-03-14 19:30"),
        ("Date;Time", "2025-03-14 19:30;5+3"),
    ],
)
def test_a_time_may_be_spread_over_columns(sheet, headings, cell):
    ladder = make_ladder()
    run_import(ladder, sheet(results_on(cell, headings=headings)))
    assert times(ladder) == ["2025-03-14 19:30"]


def test_times_are_the_clubs_and_right_across_clock_changes(sheet):
    Club.objects.create(time_zone="Europe/Oslo")
    ladder = make_ladder()
    spring = ["2025-03-30", "2025-03-30 01:59", "2025-03-30 03:00"]
    autumn = [f"2025-10-26 {clock}" for clock in ("02:10", "02:50", "02:05", "02:40", "03:00")]
    run_import(ladder, sheet(results_on(*spring, *autumn)))
    assert times(ladder) == [
        *("2025-03-29 23:00", "2025-03-30 00:59", "2025-03-30 01:00"),
        *(f"2025-10-26 {clock}" for clock in ("00:10", "00:50", "01:05", "01:40", "02:00")),
    ]


def test_a_date_written_once_for_the_evening_is_filled_in_on_request(sheet):
    ladder, file = make_ladder(), sheet(results_on("2025-03-14", "", "2025-03-21", ""))
    with pytest.raises(CommandError, match="--date above"):
        run_import(ladder, file)
    run_import(ladder, file, "--date", "above")
    assert times(ladder) == ["2025-03-14 00:00"] * 2 + ["2025-03-21 00:00"] * 2


@pytest.mark.parametrize(
    "rounds",
    [
        ("Round 2", "R9", "10."),
        ("RR", "R16", "QF"),
        ("1/4", "Halbfinale", "Финал"),
        ("Q2", "1", "F"),
    ],
)
def test_games_of_one_day_go_by_round(sheet, rounds):
    ladder = make_ladder()
    rows = [f"2025-03-14,{name},Zed,{round}" for name, round in zip("ABC", rounds, strict=True)]
    run_import(ladder, sheet("date,winner,loser,round\n" + "\n".join(reversed(rows))))
    assert headlines(ladder) == ["A beat Zed", "B beat Zed", "C beat Zed"]


def test_a_tournament_that_returns_after_90_days_is_a_new_edition(sheet):
    ladder = make_ladder()
    rows = ["2024-01-01;Cup;2", "2024-03-31;CUP;2", "2024-06-30;Cup;0,5", "2024-07-01;Cup;1"]
    run_import(ladder, sheet(results_on(*rows, headings="date;event;k")))
    run_import(ladder, sheet(results_on("2024-08-01;cup;1", headings="date;event;k")))
    assert list(ladder.tournaments.order_by("pk").values_list("starts_on", "ends_on", "k")) == [
        (date(2024, 1, 1), date(2024, 3, 31), 2),
        (date(2024, 6, 30), date(2024, 8, 1), 1),
    ]
    # Only where the rows agree is the K the tournament's, so that changing it reaches them.
    assert [game.k for game in games(ladder)] == [None, None, 0.5, 1, None]
