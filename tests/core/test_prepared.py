"""A prepared query gives what its QuerySet would."""

import pytest
from django.db.models import Model

from core.prepared import FEW_IDS, prepared
from desk.games import submit_games
from ladder.models import Game, Ladder, Seat
from players.models import Account, Player
from tests.builders import example_games, make_account, make_ladder, play
from tests.tournaments.builders import make_tournament
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def state_of(instance, depth=2):
    """Every value with its type, and likewise for the rows that came with it."""
    if not isinstance(instance, Model):
        return instance
    state, values = instance._state, vars(instance).items()
    related = state.fields_cache.items() if depth else ()
    return (
        (type(instance), state.adding, state.db),
        {name: (type(value), value) for name, value in values if name != "_state"},
        {name: state_of(other, depth - 1) for name, other in related},
    )


@pytest.mark.parametrize(
    "query",
    [
        Ladder.objects.all,
        lambda: Ladder.objects.only("ratings_version"),
        lambda: Game.objects.select_related("ladder", "tournament"),
        lambda: Seat.objects.select_related("player__account", "name"),
        lambda: Account.objects.select_related("player"),
        lambda: Tournament.objects.select_related("ladder", "parent"),
    ],
)
def test_its_instances_are_those_of_the_orm(query):
    duel = make_ladder()
    play(duel, "Ann", "Bo", tournament_id=make_tournament(duel, "Cup").pk)
    submit_games(make_ladder("galaxy"), list(example_games("galaxy"))[:2], by=None)
    make_account("ann", plays_as="Ann")
    make_account("guest")

    found = prepared(lambda: query().order_by("pk")).all()
    assert found
    assert list(map(state_of, found)) == list(map(state_of, query().order_by("pk")))


def test_one_query_takes_any_number_of_ids_in_any_order():
    Player.objects.bulk_create(
        Player(name=str(n), slug=str(n), key=str(n)) for n in range(2 * FEW_IDS)
    )
    ids = sorted(Player.objects.values_list("pk", flat=True))
    among = prepared(lambda ids: Player.objects.filter(pk__in=ids).values_list("pk"))
    # PostgreSQL plans a statement anew only the first five times.
    for count in [*range(7), FEW_IDS + 1, FEW_IDS, 2 * FEW_IDS, 0]:
        assert sorted(pk for (pk,) in among.rows(ids[:count][::-1])) == ids[:count]


def test_a_per_cent_sign_stays_text():
    Player.objects.create(name="100%s", slug="all", key="100%s")
    named = prepared(lambda name: Player.objects.filter(name=name, key="100%s"))
    assert (named.first("100%s").slug, named.first("100%")) == ("all", None)
