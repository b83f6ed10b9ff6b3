"""Nearly plausible games get much further into the rules than a schema fuzzer's do."""

from django.db import transaction
from hypothesis import given, settings, strategies as st

from ladder.kinds.conquest import FATES
from ladder.kinds.roles import USUAL_NAMES as ROLES
from laureate.api.resources.game_requests import OUTCOMES
from players.models import Name
from tests.builders import assert_fresh
from tests.laureate.api.conftest import as_listed

TIMES = st.sampled_from(["1800-01-01", "2024-01-01", "2024-06-01T12:00:00+14:00", "8999-01-01"])
SEAT_COLUMNS = {
    "character": st.sampled_from(["Orcs", "Anna", " ", None]),
    "side": st.sampled_from([1, 2, None]),
    "score": st.sampled_from([0, -1e12, 0.1, None]),
    "place": st.sampled_from([1, 30_000, None]),
    "brilliancy": st.sampled_from([0, 100]),
    "role": st.sampled_from([*ROLES, None]),
    "killed_by_maniac": st.booleans(),
    "fate": st.sampled_from([*FATES, None]),
    "population": st.sampled_from([0, 10**15, None]),
    "joined_at": TIMES,
}
GAME_COLUMNS = {
    "played_at": TIMES | st.none(),
    "started_at": TIMES | st.none(),
    "outcome": st.sampled_from([*OUTCOMES, None]),
    "first": st.sampled_from([1, 2, None]),
    "gammon": st.booleans(),
    "k": st.sampled_from([0, 1e-9, 10, None]),
    "rated": st.booleans(),
    "unrated_reason": st.sampled_from(["forfeit", None]),
    "tournament": st.sampled_from(["Open", " ", "O" * 200, None]),
    "round": st.sampled_from([0, 10_000]),
    "external_id": st.sampled_from(["a", " ", None]),
}
SOUND = {
    "word": ("draw", [{"side": 1}, {"side": 2}]),
    "backgammon": ("side2", [{"side": 2}, {"side": 1}]),
    "teams": ("side1", [{"side": 1}, {"side": 1}, {"side": 2}]),
    "mafia": ("town", [{"role": "boss"}, {"role": "doctor"}, {"role": "maniac"}]),
    "placings": (None, [{"score": 3}, {"score": 5}, {"score": 3}]),
    "galaxy": (
        None,
        [{"fate": "winner", "population": 9}, {"fate": "dropped"}, {"fate": "eliminated"}],
    ),
}


def a_few_of(fields):
    names = st.lists(st.sampled_from(list(fields)), max_size=2)
    return names.flatmap(lambda some: st.fixed_dictionaries({name: fields[name] for name in some}))


@st.composite
def games(draw, ladder):
    outcome, parts = SOUND[ladder]
    players = draw(st.permutations(["Anna", "Bob", "Cleo", "1984"]))
    seats = [part | {"player": name} for part, name in zip(parts, players, strict=False)]
    seats[draw(st.integers(0, 1))] |= draw(a_few_of(SEAT_COLUMNS))
    return {"outcome": outcome, "seats": seats, "create_players": True} | draw(
        a_few_of(GAME_COLUMNS)
    )


@settings(max_examples=40)
@given(ladder=st.sampled_from(list(SOUND)), data=st.data())
def test_a_write_is_either_stored_and_explained_or_refused_without_trace(api, ladder, data):
    with transaction.atomic():
        path = None
        for body in data.draw(st.lists(games(ladder), min_size=3, max_size=4)):
            before = Name.objects.count(), api.get("changes/")["latest"]
            request = (
                ("PATCH", path, body) if path else ("POST", "games/", body | {"ladder": ladder})
            )
            response = api.send(*request)
            if response.status_code in (400, 409):
                assert (Name.objects.count(), api.get("changes/")["latest"]) == before
                continue
            own = f"games/{response.json()['id']}/"
            assert api.get(own) == response.json()
            assert api.get(f"{own}receipt/")["game"] == as_listed(response.json())
            path = None if path else own
        assert_fresh()
        transaction.set_rollback(True)
