import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.bulk import split_columns
from core.locks import write_lock
from core.refusals import Refusal
from desk.games import submit_game
from desk.merging import merge_players
from ladder import tasks
from ladder.actions.corrections import void_game
from ladder.actions.naming import seat_for
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.storing import store_games
from ladder.actions.undoing import undo
from ladder.kinds.conquest import hand_over
from ladder.kinds.drafts import GameDraft
from ladder.models import Change, Seat, StartingRating
from ladder.replay import scheduling
from matchmaking.models import Match
from players.enrolment import create_player
from players.lookup import find_name, player_at
from players.models import Player
from tests.builders import (
    add_name,
    assert_fresh,
    board,
    conquest_game,
    day,
    duel,
    make_account,
    make_ladder,
    play,
    player,
    ratings,
    seat,
)
from tests.desk.corrections.record import record
from tests.laureate.web.results.sending import form_of
from tournaments.editions import add_tournament

pytestmark = pytest.mark.usefixtures("organiser")


def rename(client, slug, **typed):
    page = client.get(f"/players/{slug}/manage/")
    return send(client, slug, "rename", **form_of(page, "#rename")[1] | typed)


def send(client, slug, do, page="manage", **fields):
    return client.post(f"/players/{slug}/{page}/", {"do": do, **fields})


def confirm(client, response):
    assert response.url.startswith("/previews/")
    assert client.get(response.url).status_code == 200
    assert client.post(response.url, follow=True).status_code == 200
    assert_fresh()
    return Change.objects.latest("pk")


def test_after_a_rename_the_old_name_and_address_still_lead_to_the_player(client):
    ann = player("Ann")
    response = rename(client, "ann", name="Anna Berg")
    assert response.url == "/players/anna-berg/manage/"
    assert player("Ann") == player("anna berg") == ann
    assert client.get("/players/ann/").url == "/players/anna-berg/"
    assert create_player("Ánn").slug == "ann-2"


def test_a_name_with_its_old_qualifier_still_leads_to_the_player(client):
    oslo = create_player("Ann", qualifier="Oslo")
    rename(client, oslo.slug, name="Ann", qualifier="Bergen")
    assert player("Ann (Oslo)") == player("Ann (Bergen)") == oslo


@pytest.mark.parametrize(
    ("name", "words"),
    [("bob", "already a player"), ("Ann", "Nothing has"), ("\u200b", "empty"), ("A\0", "Null")],
)
def test_a_rename_that_cannot_be_is_explained(client, name, words):
    assert words in rename(client, "ann", name=name).text
    assert player("Ann").name == "Ann"


def test_a_removed_name_leaves_its_games_with_the_player(client, ladder):
    send(client, "ann", "add", name="Zerg", kind="character")
    game = play(ladder, "Zerg", "Di")
    assert game.headline == "Zerg beat Di"
    assert client.get("/players/ann/manage/").context["further_names"] == [(find_name("Zerg"), 1)]
    send(client, "ann", "remove", name=find_name("Zerg").pk)
    game = ladder.games.get(pk=game.pk)
    assert (game.headline, player("Ann").names.count()) == ("Ann beat Di", 1)


@pytest.mark.parametrize(("to", "heir"), [("Bob", "Bob"), ("+ Ed", "Ed"), ("", "Annie")])
def test_a_name_moves_with_its_games(client, ladder, to, heir):
    alias = add_name(player("Ann"), "Annie", "alias")
    game = play(ladder, "Annie", "Di")
    response = send(client, "ann", "move", name=alias.pk, to=to)
    assert (Player.objects.count(), game.headline) == (4, "Ann beat Di")
    confirm(client, response)
    game = ladder.games.get(pk=game.pk)
    assert (game.headline, player("Annie").name) == (f"{heir} beat Di", heir)


def test_chosen_games_are_split_off_to_a_new_player(client, ladder):
    one, two, _ = ladder.games.order_by("pk")
    assert "Bob beat Cy" in client.get("/players/bob/split/").text
    response = send(client, "bob", "split", "split", game=one.pk, games=f"#{two.pk}", to="+ Rob")
    assert "new player" in client.get(response.url).text
    confirm(client, response)
    assert set(ratings(ladder)) == {"Ann", "Rob", "Cy", "Di"}


def test_games_are_split_off_to_a_namesake(client, ladder):
    game = ladder.games.earliest("pk")
    confirm(client, send(client, "bob", "split", "split", game=game.pk, to="+ Bob (Oslo)"))
    namesake = player_at("bob-oslo")
    assert (namesake.name, namesake.qualifier, namesake.seats.get().game) == ("Bob", "Oslo", game)


@pytest.mark.parametrize(
    ("games", "to", "words"),
    [
        ("", "Ann", "both played in game"),
        ("99999", "Di", "did not play"),
        ("x", "Di", "not a game"),
    ],
)
def test_a_refused_split_keeps_what_was_ticked(client, ladder, games, to, words):
    game = ladder.games.earliest("pk")
    page = send(client, "bob", "split", "split", game=game.pk, games=games, to=to).text
    assert words in page
    assert f'value="{game.pk}" checked' in page


def test_a_merge_rates_as_if_one_player_had_played_all_along(client, ladder):
    confirm(client, send(client, "di", "merge", to="Ann"))
    fresh = make_ladder(slug="fresh")
    for number, pair in enumerate([("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Ann")]):
        play(fresh, *pair, at=day(number))
    assert ratings(ladder) == ratings(fresh)
    assert player("Di") == player_at("di") == player("Ann")


def test_players_who_ever_shared_a_game_are_not_merged(client, ladder):
    game = ladder.games.earliest("pk")
    void_game(game, by=None)
    page = send(client, "ann", "merge", to="Bob").text
    assert f"Ann and Bob both played in game {game.pk}" in page
    assert 'value="Bob"' in page


def test_a_merge_is_refused_between_two_accounts_with_an_ai_or_with_oneself(client):
    create_player("Bot", is_ai=True)
    make_account("ann", plays_as="Ann")
    make_account("di", plays_as="Di")
    for to, words in {"Di": "each have an account", "Bot": "is an AI", "Ann": "other than"}.items():
        assert words in send(client, "ann", "merge", to=to).text


def test_a_merge_brings_along_all_that_a_player_has_and_its_undo_gives_it_back(ladder):
    ann, di, other = player("Ann"), player("Di"), make_ladder(slug="other")
    account = make_account("di", plays_as="Di")
    for where, who, rating in [(ladder, ann, 1600), (ladder, di, 1700), (other, di, 1800)]:
        set_starting_ratings(where, [StartingRating(player=who, rating=rating)], by=None)
    cup = add_tournament(ladder, "Cup", day(0).date(), day(1).date())
    cup.entries.create(player=di)
    for opponent in (ann, player("Bob")):
        Match.objects.create(ladder=ladder, player1=di, player2=opponent, state="invited")
    before = record()

    merge = merge_players(di, ann, by=None)
    assert sorted(ann.starts.values_list("rating", flat=True)) == [1600, 1800]
    assert player("Ann").account == account
    assert cup.entries.get().player == Match.objects.get().player1 == ann
    assert set(board(other)) == {"Ann"}

    undo(merge, by=None)
    assert record() == before
    assert cup.entries.get().player == Match.objects.get().player1 == di
    assert_fresh()


def test_namesakes_are_merged_with_their_races_and_handovers_and_parted_again():
    galaxy = make_ladder("galaxy")
    oslo, bergen = (create_player("Eve", qualifier=town) for town in ("Oslo", "Bergen"))
    for who in (oslo, bergen):
        game = conquest_game({"Ann": ("winner", 5), "Bob": ("eliminated", 0)})
        game.seats.append(seat_for(add_name(who, "Zerg", "character"), fate="eliminated"))
        submit_game(galaxy, game, by=None)
    game = conquest_game({"Ann": ("winner", 5), "Bob": ("eliminated", 0)})
    hand_over(game, 1, seat("Eve (Bergen)"), turn=20, now=day(9))
    submit_game(galaxy, game, by=None)
    before = record()

    merge = merge_players(bergen, oslo, by=None)
    assert player("Eve") == player("Eve (Bergen)") == player("Zerg (eve-bergen)") == oslo
    assert Seat.objects.exclude(handover_name=None).get().handover_name == oslo.main_name
    assert set(oslo.seats.values_list("name", flat=True)) == {find_name("Zerg").pk}
    assert_fresh()
    undo(merge, by=None)
    assert record() == before


def test_games_since_a_merge_follow_their_name_when_it_is_undone(ladder):
    merge = merge_players(player("Di"), player("Ann"), by=None)
    as_di, as_ann = play(ladder, "Di", "Bob"), play(ladder, "Ann", "Bob")
    undo(merge, by=None)
    assert (as_di.headline, as_ann.headline) == ("Di beat Bob", "Ann beat Bob")
    assert_fresh()


def test_a_merge_takes_as_many_queries_for_thousands_of_games(ladder):
    def queries(name, count):
        with write_lock():
            store_games(ladder, [duel(name, "Bob")] * count)
        target = create_player(f"{name} II")
        with CaptureQueriesContext(connection) as captured:
            merge_players(player(name), target, by=None)
        return len(captured)

    assert queries("Ed", 1100) >= queries("Flo", 5000)


def test_all_games_of_a_player_are_voided_on_one_ladder(client, ladder, organiser):
    other = make_ladder(slug="other")
    organiser.ladders.add(other)
    play(other, "Bob", "Di")
    confirm(client, send(client, "bob", "void", ladder=ladder.pk))
    assert (set(ratings(ladder)), set(ratings(other))) == ({"Cy", "Di"}, {"Bob", "Di"})


def test_marking_a_player_as_an_ai_unrates_their_games(client, ladder):
    confirm(client, send(client, "bob", "ai", is_ai="true"))
    assert set(ratings(ladder)) == {"Cy", "Di"}
    confirm(client, send(client, "bob", "ai", is_ai="false"))
    assert len(ratings(ladder)) == 4


def test_changing_a_player_takes_the_right_to_every_ladder_of_theirs(client):
    play(make_ladder(slug="other"), "Di", "Ed")
    for page in ("manage", "split"):
        assert client.get(f"/players/di/{page}/").status_code == 403
    assert send(client, "di", "rename", name="Dee").status_code == 403
    assert "Changing Di takes the right" in send(client, "ann", "merge", to="Di").text


def test_a_previewed_merge_is_not_applied_once_it_reaches_somebody_elses_ladder(client):
    preview = send(client, "ann", "merge", to="Di").url
    play(make_ladder(slug="other"), "Di", "Ed")
    assert client.post(preview).status_code == 403
    assert player("Ann") != player("Di")


def test_likely_duplicates_are_suggested_but_not_those_who_have_met(client, ladder):
    likely = [
        ("Åse Holm", "Holm, Ase"),
        ("Jon Mortensen", "John Mortensen"),
        ("Piet de Wit", "Piet deWit"),
        ("Mira Novak", "M. Novak"),
        ("Ivan Petrov", "Иван Петров"),
    ]
    for name in [*sum(likely, ()), "Guest 11", "Guest 12", "Ira Stone", "Iris Stone"]:
        create_player(name)
    play(ladder, "Maria Lund", "Marie Lund")
    pairs = client.get("/desk/duplicates/").context["pairs"]
    assert {(str(pair["stays"]), str(pair["goes"])) for pair in pairs} == set(likely)
    assert client.get("/players/jon-mortensen/manage/").context["alike"] == ["John Mortensen"]


def test_a_player_who_has_been_merged_takes_no_starting_rating(ladder):
    gone = player("Di").pk
    merge_players(player("Di"), player("Ann"), by=None)
    with pytest.raises(Refusal, match="has been merged"):
        set_starting_ratings(ladder, [StartingRating(player_id=gone, rating=1600)], by=None)


def test_a_replay_does_not_depend_on_the_order_in_which_the_database_gives_seats(monkeypatch):
    """PostgreSQL moves a row that is updated, as a seat is when its name is removed."""
    seats = [seat(name, side=1 + n % 2) for n, name in enumerate(["Ann", "Bob", "Cy", "Di"])]
    submit_game(make_ladder("teams"), GameDraft(day(0), seats, "side1"), by=None)

    def backwards(joined, columns):
        return {name: column[::-1] for name, column in split_columns(joined, columns).items()}

    monkeypatch.setattr("core.prepared.split_columns", backwards)
    assert_fresh()


def test_a_merge_on_many_ladders_costs_no_more_queries_and_leaves_the_replays_to_a_worker():
    def queries_to_merge(ladders, name):
        for number in range(ladders):
            play(make_ladder(slug=f"{name}-{number}"), name, "Rival")
        source, target = player(name), create_player(f"Heir of {name}")
        with CaptureQueriesContext(connection) as queries:
            merge_players(source, target, by=None)
        assert scheduling.stale_ladders().count() == ladders
        tasks.replay_all()
        assert not scheduling.stale_ladders().exists()
        return len(queries)

    many = scheduling.FEW_LADDERS + 1
    assert queries_to_merge(many, "gus") == queries_to_merge(many + 5, "hal")
    assert_fresh()
