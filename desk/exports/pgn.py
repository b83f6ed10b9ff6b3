"""Games between two players as PGN: the tags and the result, since the site has no moves."""

from collections.abc import Iterator
from datetime import UTC, datetime, time

from django.db.models import QuerySet
from django.utils import timezone

from desk.exports.game_blocks import Cells, games_with_seats
from desk.exports.games import byes_in
from ladder.models import Game, Ladder
from players.models import Club
from tournaments.models import Tournament

RESULTS = {"side1": "1-0", "side2": "0-1", "draw": "1/2-1/2"}
BYE_RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}

Tags = dict[str, object]


def suits_pgn(ladder: Ladder) -> bool:
    """Whether its game could be chess."""
    return ladder.preset == "duel" and ladder.kind.offers_draws


def pgn_pieces(ladder: Ladder, tournament: Tournament | None = None) -> Iterator[str]:
    """The ladder's games, or those of one tournament with its divisions, and then the byes."""
    tournaments = Tournament.objects.filter(ladder=ladder)
    games: QuerySet[Game] = ladder.games.all()
    if tournament:
        tournaments = tournaments.filter(pk=tournament.pk) | tournaments.filter(parent=tournament)
        games = games.filter(tournament__in=tournaments.values("pk"))
    site = Club.current().name
    events = {each.pk: each for each in tournaments.select_related("parent")}
    for game, seats in games_with_seats(ladder, games):
        played_at = datetime.fromisoformat(game["played_at"])
        event = events.get(game["tournament_id"])
        yield _written(_occasion(event, site, played_at, game["round"]), _result(game, seats))
    for bye in byes_in(ladder, tournaments):
        occasion = _occasion(events[bye.tournament.pk], site, bye.played_at, bye.round)
        result: Tags = {"White": bye.player, "Black": "BYE", "Result": BYE_RESULTS[bye.points]}
        yield _written(occasion, result)


def _occasion(event: Tournament | None, site: str, moment: datetime, round: int | None) -> Tags:
    local, utc = timezone.localtime(moment), moment.astimezone(UTC)
    tags: Tags = {
        "Event": (event.parent or event).name if event else "?",
        "Site": site or "?",
        "Date": f"{local:%Y.%m.%d}",
        "Round": "-" if round is None else round,
    }
    if event and event.parent:
        tags["Section"] = event.label
    if local.time() != time():  # Midnight stands for the whole day.
        tags |= {"UTCDate": f"{utc:%Y.%m.%d}", "UTCTime": f"{utc:%H:%M:%S}"}
    return tags


def _result(game: Cells, seats: list[Cells]) -> Tags:
    white, black = sorted(seats, key=lambda seat: seat["side"], reverse=game["first"] == 2)
    result = RESULTS[game["result"]]
    if game["first"] == 2:
        result = "-".join(reversed(result.split("-")))
    tags: Tags = {"White": white["player"], "Black": black["player"], "Result": result}
    if game["unrated"] == "forfeit" and game["result"] == "draw":
        tags |= {"Result": "*", "Termination": "double forfeit"}
    elif game["unrated"]:
        tags |= {"Termination": "forfeit"} if game["unrated"] == "forfeit" else {"Rated": "no"}
    if not game["first"]:
        tags["FirstMove"] = "?"
    scores = {"WhiteScore": white["score"], "BlackScore": black["score"]}
    return tags | {name: f"{score:.15g}" for name, score in scores.items() if score is not None}


def _written(occasion: Tags, result: Tags) -> str:
    """The standard wants its seven tags first, and in this order."""
    tags: Tags = dict.fromkeys(("Event", "Site", "Date", "Round", "White", "Black", "Result"))
    lines = [
        '[{} "{}"]\n'.format(name, str(value).replace("\\", "\\\\").replace('"', '\\"'))
        for name, value in (tags | occasion | result).items()
    ]
    return f"{''.join(lines)}\n{result['Result']}\n\n"
