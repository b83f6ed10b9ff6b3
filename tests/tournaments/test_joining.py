"""Joining two tournaments, and splitting one."""

from datetime import date

import pytest
from django.urls import reverse

from core.refusals import Conflict, Refusal
from ladder.actions.settings import change_k
from ladder.actions.undoing import undo
from ladder.models import Change, Game
from tests.builders import assert_fresh, make_account, make_ladder, player, ratings
from tests.desk.imports.running import run_import
from tests.tournaments.builders import make_tournament, standings
from tournaments.actions import enter
from tournaments.joining import join_tournaments, split_tournament
from tournaments.models import Bye, Entry, Tournament
from tournaments.round_actions import pair_round

pytestmark = pytest.mark.django_db

SHEET = """\
Date,Tournament,Round,Winner,Loser
2025-03-01,Spring,1,Ann,Bo
2025-03-01,Spring,2,Cy,Ann
2025-03-08,Summer,1,Bo,Cy
2025-03-08,Summer,2,Bo,Ann
"""


@pytest.fixture
def both(tmp_path):
    (path := tmp_path / "two.csv").write_text(SHEET)
    run_import(make_ladder(), path)
    spring, summer = Tournament.objects.order_by("starts_on")
    for tournament, name in ((spring, "Cy"), (summer, "Ann")):
        tournament.byes.create(round=1, player=player(name))
        enter(tournament, [player("Bo"), player(name)], by=None)
    return spring, summer


def everything():
    return [
        list(Tournament.objects.order_by("pk").values()),
        list(Game.objects.order_by("pk").values_list("tournament", "round")),
        list(Bye.objects.order_by("pk").values()),
        sorted(Entry.objects.values_list("tournament", "player")),
    ]


def test_joining_shows_who_moves_and_numbers_the_rounds_on(client, both):
    spring, summer = both
    change_k(summer, 2, by=None)
    before, rated = everything(), ratings(spring.ladder)
    client.force_login(make_account("olga", organises=[spring.ladder]))
    address = reverse("join_or_split", args=[summer.slug])
    page = client.post(address, {"join": "", "other": spring.pk}, follow=True)
    assert "3 ratings would move" in page.text
    assert everything() == before
    page = client.post(page.request["PATH_INFO"], follow=True)
    assert "Joined Summer to" in page.text
    joined = Tournament.objects.get()
    assert (joined.name, joined.ends_on) == ("Spring", date(2025, 3, 8))
    assert [game.round for game in joined.games.oldest_first()] == [1, 2, 3, 4]
    assert [points for _place, _name, points in standings(joined)] == [2, 2, 2]
    assert_fresh()

    reversal = undo(Change.objects.get(action="tournament.joined"), by=None)
    assert (everything(), ratings(spring.ladder)) == (before, rated)
    undo(reversal, by=None)
    assert [game.round for game in Tournament.objects.get().games.oldest_first()] == [1, 2, 3, 4]


@pytest.mark.parametrize("where", [{"from_day": "2025-03-02"}, {"from_round": 3}])
def test_splitting_gives_the_later_games_their_own_tournament(client, both, where):
    tables, rated = list(map(standings, both)), ratings(both[0].ladder)
    join_tournaments(*both, by=None)
    joined = everything()
    client.force_login(make_account("olga", organises=[both[0].ladder]))
    client.post(reverse("join_or_split", args=["spring"]), {"split": "", "name": "Late", **where})
    spring, late = Tournament.objects.order_by("starts_on")
    assert (spring.ends_on, late.starts_on) == (date(2025, 3, 1), date(2025, 3, 8))
    assert ([standings(spring), standings(late)], ratings(spring.ladder)) == (tables, rated)
    undo(Change.objects.get(action="tournament.split"), by=None)
    assert everything() == joined


def test_importing_again_leaves_joined_tournaments_joined(both, tmp_path):
    join_tournaments(*both, by=None)
    (path := tmp_path / "longer.csv").write_text(SHEET + "2025-03-08,Summer,2,Cy,Di")
    assert "Imported 1 game, 1 new player. " in run_import(both[0].ladder, path)
    assert [game.round for game in Tournament.objects.get().games.oldest_first()] == [1, 2, 3, 4, 4]


def test_what_cannot_be_joined_or_split_is_refused(both):
    spring, summer = both
    swiss = make_tournament(spring.ladder, "Swiss", ["Ann", "Bo"], format="swiss")
    pair_round(swiss, 1, by=None)
    elsewhere = make_tournament(make_ladder(slug="other"))
    cup = make_tournament(spring.ladder, "Cup", format="knockout")
    refused = {spring: "another", elsewhere: "same ladder", swiss: "pairings", cup: "bracket"}
    for other, why in refused.items():
        with pytest.raises(Refusal, match=why):
            join_tournaments(spring, other, by=None)
    for where, why in (({}, "a day or a round"), ({"from_round": 1}, "without any games")):
        with pytest.raises(Refusal, match=why):
            split_tournament(spring, **where, by=None)
    change = join_tournaments(spring, summer, by=None)
    split_tournament(spring, "Last", from_round=4, by=None)
    with pytest.raises(Conflict, match="moved again"):
        undo(change, by=None)
