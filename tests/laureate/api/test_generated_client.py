"""A small online game's whole life, through a client generated from the schema and nothing else."""

import importlib
import json
import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

pytestmark = pytest.mark.processes


@pytest.fixture
def generated(api, tmp_path, monkeypatch):
    """Imports a module of the client."""
    (tmp_path / "schema.json").write_text(json.dumps(api.get("schema/")))
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    options = ["--path", "schema.json", "--config", "config.json", "--meta", "none"]
    subprocess.run([*generate, *options], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name: importlib.import_module(f"laureate_client.{name}")


def test_a_games_whole_life(live_server, api, generated):
    models = generated("models")
    client = generated("client").AuthenticatedClient(live_server.url, api.secret)

    def call(operation, *path, **sent):
        return generated(f"api.{operation}").sync_detailed(*path, client=client, **sent)

    def ask(operation, *path, **sent):
        response = call(operation, *path, **sent)
        assert response.status_code < 300, response.content
        return response.parsed

    def result(winner, loser):
        seat = models.NewSeatRequest
        return models.PairingResultRequest(seats=[seat(winner, score=431), seat(loser, score=388)])

    with client:
        wish = {"slug": "tiles", "preset": "word", "settings": {"established_games": 1}}
        ask("ladders.create_ladder", body=models.NewLadderRequest.from_dict(wish))
        days = {
            "first_day": timezone.localdate() - timedelta(9),
            "last_day": timezone.localdate() + timedelta(9),
        }
        ask("ladders.add_season", "tiles", body=models.NewSeasonRequest(name="Launch", **days))

        one, other = map(models.AccountIdRequest, ("u-81", "u-82"))
        for account in (one, other):
            body = models.NewPlayerRequest(name="Anna", external_id=account.external_id)
            assert ask("players.create_player", body=body).name == "Anna"

        waiting = ask("queue.join_queue", "tiles", body=models.JoiningRequest(one))
        paired = ask("queue.join_queue", "tiles", body=models.JoiningRequest(other))
        assert (waiting.status, paired.status) == ("waiting", "paired")
        assert paired.opponent.external_id == "u-81"

        screen = ask("matches.report_pairing", paired.pairing, body=result(one, other))
        winner, loser = screen.seats
        assert (winner.player.external_id, winner.rank_before, winner.rank_after) == (
            "u-81",
            None,
            1,
        )
        assert winner.rating_after == pytest.approx(1662.212)
        assert (loser.tier_after, loser.next_tier) == ("Scribe", "Adept")
        assert loser.points_to_next_tier == 1450 - 1338
        assert (screen.season.name, round(winner.season.change)) == ("Launch", 162)

        invitation = ask("matches.invite", "tiles", body=models.NewInvitationRequest(other, one))
        ask("matches.accept_invitation", invitation.id, body=models.OnBehalfRequest(one))
        screen = ask("matches.record_match_result", invitation.id, body=result(other, one))
        winner, loser = screen.seats
        assert (winner.player.external_id, winner.rank_before, winner.rank_after) == ("u-82", 2, 1)
        assert [(each.wins, each.losses, each.streak) for each in winner.rivalries] == [(1, 1, 1)]

        ask("players.erase_player", "external_id:u-82")
        for address in ("external_id:u-82", winner.player.slug):
            assert call("players.get_player", address).status_code == 404
        assert [each.external_id for each in ask("players.list_players", name="Anna").results] == [
            "u-81"
        ]
        [rating] = ask("players.get_player", "external_id:u-81").ratings
        assert rating.rating == loser.rating_after
        assert rating.rivals[0].opponent.name.startswith("Former player")
        friends = ask("ladders.get_leaderboard", "tiles", player=["external_id:u-81"]).results
        assert [row.rank for row in friends] == [2]
