"""What the tests of brackets share. Their tournament is the Cup."""

NAMES = ["Ann", "Bob", "Cy", "Di", "Eve", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit"]
CUP = "tournaments/cup/"


def unplayed(api):
    boards = api.everything(f"{CUP}boards/", unplayed="true")
    return sorted(f"{b['round_name']}: {b['first']['name']} {b['second']['name']}" for b in boards)


def win(api, winner, loser, **fields):
    return api.record(winner, loser, tournament="cup", **fields)


def places(api):
    return {row["player"]["name"]: row["place"] for row in api.get(f"{CUP}table/")["results"]}
