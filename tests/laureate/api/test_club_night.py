NIGHT = "ladders/teams/night/"


def test_a_night_runs_from_its_start_to_a_result(api, public):
    api.refusal("POST", f"{NIGHT}games/", status=404)
    api.refusal("POST", "ladders/mafia/night/", {})
    assert api.refusal("POST", NIGHT, {"table_size": 5}) == "table_size"
    slug = api.post(NIGHT, {"trusts_reports": True}, 200)["tournament"]
    players = {"players": ["Ann", "Bo", "Cy", "Di", "Ed"], "create_players": True}
    api.post(f"tournaments/{slug}/entries/", players, 200)
    api.delete(f"{NIGHT}games/{api.post(f'{NIGHT}games/')['games'][0]['id']}/")

    made = api.post(f"{NIGHT}games/")
    (game,) = made["games"]
    assert (list(map(len, game["sides"])), len(made["sitting_out"])) == ([2, 2], 1)
    assert public.get(NIGHT)["games"] == [game]
    report = {"player": game["sides"][1][1]["name"], "round": game["round"], "outcome": "side2"}
    assert api.post(f"tournaments/{slug}/reports/", report)["state"] == "finished"
    assert public.get(NIGHT)["games"] == []
    one, other = api.post(f"{NIGHT}games/")["games"][0]["sides"]
    assert made["sitting_out"][0] in one + other
