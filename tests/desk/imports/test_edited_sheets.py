"""Importing again changes exactly what the sheet changed."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from django.db import transaction
from hypothesis import Phase, given, settings, strategies as st

from desk.imports.answers import Answers
from desk.imports.models import Import, SheetCopy
from desk.imports.planning.comparing.fingerprints import fingerprints_of
from desk.imports.planning.plans import Plan
from desk.imports.previews import preview
from desk.imports.readers.sheets import Source
from ladder.actions.corrections import correct_game, swap_games, void_game
from ladder.actions.settings import change_k, change_settings
from ladder.actions.undoing import undo
from ladder.models import Change
from tests.builders import assert_fresh, make_ladder, ratings
from tests.desk.imports.running import games, headlines, run_import
from tests.desk.imports.test_page import Visit

pytestmark = pytest.mark.django_db

EVERY_OFFER = ("--changed", "correct", "--void-missing")
DAY = "2025-03-14"
EVENING = f"""\
Date,Winner,Loser
{DAY},Ann,Ben
{DAY},Cy,Ann
{DAY},Ben,Cy
{DAY},Ann,Ben
{DAY},Cy,Ben
{DAY},Ann,Ben
"""
SPRING = """\
Date,Winner,Loser
2025-03-01,Ann,Ben
2025-03-08,Cy,Ann
2025-03-15,Ben,Cy
2025-03-22,Ann,Cy
"""
CUP = """\
Date,Winner,Loser,Tournament,Round,K,Note
2025-03-01,Ann,Ben,Cup,1,2,close
2025-03-01,Cy,Di,Cup,1,2,
2025-03-02,Ann,Cy,Cup,2,2,
"""
UNDATED = EVENING.replace("Date,", "").replace(f"{DAY},", "")


def latest_import():
    return Change.objects.filter(action="import.published").latest("pk")


def edit(game, **values):
    correct_game(game, replace(game.as_draft(), **values), by=None)


def record(ladder):
    """All that a sheet can say, in the order of rating."""
    return [
        (g.played_at, g.headline, g.note, g.sets, g.round, g.effective_k, str(g.tournament))
        for g in games(ladder)
    ]


def plan_for(ladder, path, **answers):
    return Plan(ladder, [Source(path.name, path)], Answers(**answers), None)


def import_with_fingerprints(ladder, path, date=""):
    """Leaves an import as earlier versions did, once migrated."""
    plan = plan_for(ladder, path, date=date)
    plan.make(lambda *progress: None)
    run_import(ladder, path, "--date", date)
    ids = ladder.games.order_by("pk").values_list("pk", flat=True)
    placed = sorted(zip(plan.games, ids, strict=True), key=lambda pair: pair[0].line)
    prints = fingerprints_of(ladder.kind, [row for row, _pk in placed])
    prints["game"] = [pk for _row, pk in placed]
    imports = Import.objects.filter(batch__ladder=ladder)
    imports.update(fingerprints=np.sort(prints, order="game").tobytes())
    SheetCopy.objects.filter(record__in=imports).update(rows=b"")
    return prints


@pytest.fixture(params=["today", "by an earlier version"])
def imported(request, sheet):
    def make(text, date="", preset="duel"):
        ladder = make_ladder(preset)
        if request.param == "today":
            run_import(ladder, sheet(text), "--date", date)
        else:
            import_with_fingerprints(ladder, sheet(text), date)
        return ladder

    return make


def test_fingerprints_stay_as_they_are_or_every_old_sheet_would_come_in_again(sheet):
    path = sheet("date,player1,player2,result\n2025-03-15,Bo,Cy,0-1")
    prints = import_with_fingerprints(make_ladder(), path)
    assert prints[["identity", "result"]][0].tolist() == (1138790354167671380, 14745700063149039904)


@pytest.mark.parametrize("which", [0, 3, 5])
def test_of_three_equal_rows_the_edited_one_is_corrected(imported, sheet, which):
    ladder, lines = imported(EVENING), EVENING.splitlines()
    before = games(ladder)
    lines[which + 1] = f"{DAY},Ben,Ann"
    run_import(ladder, sheet("\n".join(lines)), "--changed", "correct")
    assert games(ladder) == before
    assert [game.version for game in games(ladder)] == [1 + (at == which) for at in range(6)]
    assert headlines(ladder)[which] == "Ben beat Ann"


def test_a_changed_row_shows_both_values_and_is_offered_until_it_is_taken(imported, sheet):
    ladder, path = imported(SPRING), sheet(SPRING.replace("Cy,Ann", "Ann,Cy") + f"{DAY},Di,Ann")
    for _time in range(2):
        said = run_import(ladder, path)
        assert "Result: Cy beat Ann → Ann beat Cy" in said
        assert "1 row has changed, and its game stays as it is." in said
        assert "nothing new" not in said
    assert "Imported 1 correction" in run_import(ladder, path, *EVERY_OFFER)
    assert "nothing new" in run_import(ladder, path)


def test_a_correction_keeps_what_was_edited_on_the_site(imported, sheet):
    ladder = imported(CUP)
    change_settings(ladder, {"brilliancy": True}, by=None)
    change_k(ladder.tournaments.get(), 0.5, by=None)
    draft = games(ladder)[0].as_draft()
    draft.seats[0].brilliancy = 80
    edit(games(ladder)[0], seats=draft.seats, unrated="marked", first=2, note="typed")
    edited = CUP.replace("Ann,Ben", "Ben,Ann") + "2025-03-02,Ben,Di,Cup,2,2,"
    run_import(ladder, sheet(edited), *EVERY_OFFER)
    game = games(ladder)[0]
    seats = {str(seat): seat for seat in game.lineup}
    assert (game.headline, game.unrated, game.note) == ("Ben beat Ann", "marked", "typed")
    assert (seats["Ann"].brilliancy, seats["Ben"].side) == (80, game.first)
    assert [game.effective_k for game in games(ladder)] == [0.5] * 4


def test_a_fixed_player_keeps_the_score_that_was_added_on_the_site(imported, sheet):
    ladder = imported(SPRING)
    seats = games(ladder)[1].as_draft().seats
    seats[0].score, seats[1].score = 3, 1
    edit(games(ladder)[1], seats=seats)
    run_import(ladder, sheet(SPRING.replace("Cy,Ann", "Cy,Di")), *EVERY_OFFER)
    assert headlines(ladder)[1] == "Cy beat Di, 3–1"


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("close", "easy", "Note: close → easy"),
        ("Di,Cup,1", "Di,Cup,2", "Round: 1 → 2"),
        ("Di,Cup,1,2", "Di,Cup,1,3", "K: — → 3"),
        (",2,\n2025-03-02", ",2,late\n2025-03-02", "Note: — → late"),
        ("03-02", "03-09", "Played at: 2 Mar 2025, 00:00 → 9 Mar 2025, 00:00"),
        ("Cy,Di", "Cy,Eve", "Players: Cy, Di → Cy, Eve"),
    ],
)
def test_one_changed_cell_is_a_correction_of_the_same_game(imported, sheet, old, new, shown):
    ladder, path, fresh = imported(CUP), sheet(CUP.replace(old, new)), make_ladder(slug="fresh")
    before = games(ladder)
    assert shown in run_import(ladder, path)
    run_import(ladder, path, *EVERY_OFFER)
    run_import(fresh, path)
    assert (games(ladder), record(ladder)) == (before, record(fresh))


def test_changed_sets_alone_are_a_correction(imported, sheet):
    text = f"Date,Player 1,Player 2,Set 1,Set 2\n{DAY},Ann,Ben,6-3,6-4\n"
    ladder = imported(text)
    run_import(ladder, sheet(text.replace("6-4", "6-1")), *EVERY_OFFER)
    assert ladder.games.get().sets == "6–3, 6–1"


def test_a_new_k_in_every_row_is_the_tournaments(imported, sheet):
    ladder, path = imported(CUP), sheet(CUP.replace(",2,\n", ",3,\n").replace("2,close", "3,close"))
    assert "K of Cup: 2 → 3" in run_import(ladder, path)
    assert ladder.tournaments.get().k == 2
    run_import(ladder, path, *EVERY_OFFER)
    assert (ladder.tournaments.get().k, {game.k for game in games(ladder)}) == (3, {None})


def test_added_tournament_and_round_columns_reach_the_games(imported, sheet):
    ladder, lines = imported(SPRING), SPRING.splitlines()
    wider = [f"{lines[0]},Tournament,Round", *(f"{lines[n]},Cup,{n}" for n in range(1, 5))]
    assert "Tournament: — → Cup" in run_import(ladder, sheet("\n".join(wider)))
    assert not ladder.tournaments.exists()
    run_import(ladder, sheet("\n".join(wider)), *EVERY_OFFER)
    assert [game.round for game in ladder.tournaments.get().games.oldest_first()] == [1, 2, 3, 4]


def test_a_tournament_renamed_in_the_sheet_leaves_no_empty_one(sheet):
    run_import(ladder := make_ladder(), sheet(CUP))
    before = list(ladder.tournaments.order_by("pk").values())
    run_import(ladder, sheet(CUP.replace("Cup", "Open")), *EVERY_OFFER)
    assert [(each.name, each.k) for each in ladder.tournaments.all()] == [("Open", 2)]
    undo(latest_import(), by=None)
    assert list(ladder.tournaments.order_by("pk").values()) == before


def test_new_rows_follow_a_tournament_that_was_renamed_on_the_site(imported, sheet):
    ladder = imported(CUP)
    ladder.tournaments.update(name="Spring Cup")
    said = run_import(ladder, sheet(CUP + "2025-03-09,Ben,Di,Cup,3,2,"))
    assert "changed" not in said
    cup = ladder.tournaments.get()
    assert (cup.games.count(), cup.ends_on) == (4, date(2025, 3, 9))


@pytest.mark.parametrize("again_on", [DAY, "2025-04-01"])
def test_a_row_inserted_in_a_sheet_without_dates_is_the_only_new_one(imported, sheet, again_on):
    ladder, path = imported(UNDATED, DAY), sheet(UNDATED.replace("Cy,Ann", "Di,Ann\nCy,Ann"))
    assert "Imported 1 game" in run_import(ladder, path, "--date", again_on)
    assert headlines(ladder)[:3] == ["Ann beat Ben", "Di beat Ann", "Cy beat Ann"]


def test_another_weeks_sheet_without_dates_is_other_games_unless_its_user_says_so(imported, sheet):
    ladder, path = imported(UNDATED, DAY), sheet("Winner,Loser\nCy,Ben\nAnn,Ben\nBen,Cy\nCy,Ann\n")
    arguments = (path, "--date", "2025-03-21", "--dry-run")
    assert "would import 4 games" in run_import(ladder, *arguments)
    assert "would import nothing" in run_import(ladder, *arguments, "--earlier", "edited")


def test_an_inserted_row_leaves_the_order_that_the_site_gave_to_others(imported, sheet):
    ladder = imported(EVENING)
    swap_games(*games(ladder)[:2], by=None)
    path = sheet(EVENING.replace("Ben,Cy\n", f"Ben,Cy\n{DAY},Di,Cy\n"))
    run_import(ladder, path, *EVERY_OFFER)
    assert headlines(ladder)[:4] == ["Cy beat Ann", "Ann beat Ben", "Ben beat Cy", "Di beat Cy"]


def test_a_moved_row_is_offered_until_it_is_taken(imported, sheet):
    ladder, lines = imported(EVENING), EVENING.splitlines()
    before, path = headlines(ladder), sheet("\n".join([lines[0], lines[5], *lines[1:5], lines[6]]))
    for _time in range(2):
        assert "1 row has moved" in run_import(ladder, path)
    assert headlines(ladder) == before
    run_import(ladder, path, *EVERY_OFFER)
    assert headlines(ladder) == [before[4], *before[:4], before[5]]
    assert_fresh()


def test_a_row_that_has_left_is_named_and_voided_only_on_request(imported, sheet):
    ladder, shorter = imported(SPRING), sheet(SPRING.replace("2025-03-01,Ann,Ben\n", ""))
    for _time in range(2):
        said = run_import(ladder, shorter, "--changed", "correct")
        assert f"Ann beat Ben · 1 Mar 2025 (game {games(ladder)[0].pk})" in said
    assert "1 voided game" in run_import(ladder, shorter, "--void-missing")
    assert "nothing new" in run_import(ladder, shorter)
    assert "Imported 1 game" in run_import(ladder, sheet(SPRING))


@pytest.mark.parametrize("repeated", [0, 1, 2])
def test_this_months_file_has_not_lost_the_rows_of_last_months(imported, sheet, repeated):
    ladder, lines = imported(SPRING), SPRING.splitlines()
    april = [lines[0], *lines[5 - repeated :], "2025-04-05,Ann,Ben", "2025-04-12,Cy,Ann"]
    assert "Imported 2 games." in run_import(ladder, sheet("\n".join(april)), *EVERY_OFFER)
    assert len(games(ladder)) == 6


def test_a_row_that_cannot_be_read_has_not_left(imported, sheet):
    ladder, path = imported(SPRING), sheet(SPRING.replace("2025-03-08", "2025-03-88"))
    for _time in range(2):
        run_import(ladder, path, "--skip-invalid", *EVERY_OFFER)
    assert len(games(ladder)) == 4
    assert "nothing new" in run_import(ladder, sheet(SPRING))


def test_a_voided_game_is_neither_corrected_nor_missed(imported, sheet):
    ladder = imported(SPRING)
    for game in games(ladder)[1:3]:
        void_game(game, by=None)
    edited = SPRING.replace("Cy,Ann", "Ann,Cy").replace("2025-03-15,Ben,Cy\n", "")
    assert "nothing new" in run_import(ladder, sheet(edited), *EVERY_OFFER)


def test_the_page_offers_it_all_and_who_moved_includes_the_corrections(client, sheet):
    visit = Visit(client)
    run_import(visit.ladder, sheet(SPRING))
    before = ratings(visit.ladder)
    edited = SPRING.replace("Ann,Ben", "Ben,Ann").replace("2025-03-15,Ben,Cy\n", "")
    page = visit.upload(sheet(edited + "2025-03-29,Cy,Ben"))
    assert "<del>Ann beat Ben</del> → <ins>Ben beat Ann</ins>" in page
    assert "Rows that have left the sheet" in page
    page = visit.press("import", changed="correct", void_missing="on")
    assert "Imported 1 game, 1 correction, 1 voided game." in page
    [moves] = latest_import().moves.values()
    shown = sorted((old, new) for _player, old, new in moves["largest"])
    assert shown == sorted((before[name], now) for name, now in ratings(visit.ladder).items())
    assert "Ann beat Ben" in client.get(latest_import().get_absolute_url()).text


CELLS = (
    st.sampled_from(["2025-03-01", "2025-03-02"]),
    st.sampled_from(["Ann,Ben", "Ben,Ann", "Ann,Cy", "Cy,Ben"]),
    st.sampled_from(["1-0", "0-1"]),
    st.sampled_from(["", "Cup", "Open"]),
    st.sampled_from(["", "2"]),
    st.sampled_from(["", "late"]),
)
ROWS = st.tuples(*CELLS)


def edited_at_random(rows, data):
    rows = list(rows)
    for how in data.draw(st.lists(st.sampled_from("+-~>"), min_size=1, max_size=2)):
        here, there = (data.draw(st.integers(0, len(rows) - 1)) for _end in range(2))
        if how == "+":
            rows.insert(here + (there > here), data.draw(ROWS))
        elif how == "-":
            del rows[here]
        elif how == ">":
            rows.insert(there, rows.pop(here))
        else:
            cell = data.draw(st.integers(0, len(CELLS) - 1))
            rows[here] = (*rows[here][:cell], data.draw(CELLS[cell]), *rows[here][cell + 1 :])
    return rows


@settings(max_examples=25, phases=[Phase.generate])  # Shrinking would take minutes.
@given(st.lists(ROWS, min_size=6, max_size=9), st.booleans(), st.data())
def test_an_edited_sheet_with_every_offer_taken_equals_a_fresh_import(sheet, rows, is_dated, data):
    def written(rows):
        lines = [("Date", "Player 1,Player 2", "Result", "Tournament", "K", "Note"), *rows]
        return sheet("\n".join(",".join(line[not is_dated :]) for line in lines))

    with transaction.atomic():
        ladder, fresh = make_ladder(), make_ladder(slug="fresh")
        run_import(ladder, written(rows), "--date", DAY)
        path = written(edited_at_random(rows, data))
        if data.draw(st.booleans()):
            run_import(ladder, path, "--date", DAY)  # The offers are only looked at, at first.
        earlier, last = (
            (record(ladder), list(ladder.tournaments.order_by("pk").values())),
            latest_import(),
        )
        plan = plan_for(ladder, path, date=DAY, changed="correct", void_missing=True)
        foreseen = preview(plan, lambda *progress: None).leaders
        run_import(ladder, path, "--date", DAY, *EVERY_OFFER)
        assert "nothing new" in run_import(ladder, path, "--date", DAY)
        taken = latest_import()
        run_import(fresh, path, "--date", DAY)
        assert record(ladder) == record(fresh)
        assert ratings(ladder) == ratings(fresh)
        assert all(row["rating"] == ladder.show(ratings(ladder)[row["name"]]) for row in foreseen)
        if taken != last:
            undo(taken, by=None)
            assert (record(ladder), list(ladder.tournaments.order_by("pk").values())) == earlier
        transaction.set_rollback(True)
