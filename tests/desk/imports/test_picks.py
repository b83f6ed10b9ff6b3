import pytest

from tests.builders import make_ladder
from tests.desk.imports.running import games, run_import

pytestmark = pytest.mark.django_db

PICKED = [("Ann", "Ryu"), ("Bo", "Ken")]
UNPICKED = [("Ann", ""), ("Bo", "")]


@pytest.mark.parametrize(
    ("preset", "table", "seats"),
    [
        ("duel", "player1,player2,result,pick1,pick2\nAnn,Bo,1-0,Ryu,Ken", PICKED),
        ("duel", "Player 1,Fighter 1,Player 2,Fighter 2,Result\nAnn,Ryu,Bo,Ken,1-0", PICKED),
        ("duel", "Player,Deck,Opponent,Opponent's deck,Result\nAnn,Ryu,Bo,Ken,win", PICKED),
        ("duel", "Winner,Loser,Winner deck,Loser deck\nAnn,Bo,Ryu,Ken", PICKED),
        ("duel", "Game,Player,Faction,Result\n1,Ann,Ryu,win\n1,Bo,Ken,loss", PICKED),
        ("teams", "Game,Player,Team,Faction,Result\n1,Ann,1,Ryu,win\n1,Bo,2,Ken,loss", PICKED),
        ("duel", "Fighter 1,Fighter 2,Winner\nAnn,Bo,Ann", UNPICKED),
        ("teams", "Game,Player,Faction,Result\n1,Ann,Red,win\n1,Bo,Blue,loss", UNPICKED),
    ],
)
def test_headings_of_picks(tmp_path, preset, table, seats):
    ladder, path = make_ladder(preset), tmp_path / "games.csv"
    heading, *lines = table.split("\n")
    path.write_text("\n".join([f"Date,{heading}", *(f"2024-03-14,{line}" for line in lines)]))
    run_import(ladder, path)
    [game] = games(ladder)
    assert [(str(seat), seat.pick) for seat in game.lineup] == seats
