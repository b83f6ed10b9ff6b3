"""Builds the demo through the same actions as a real club would use."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import timezone

from core.locks import write_lock
from desk.games import publish_batch, store_batch, submit_game
from desk.member_requests import ask_for_name
from desk.reports import send_played_game
from ladder.actions.corrections import correct_game, void_game
from ladder.actions.ladders import create_ladder
from ladder.actions.naming import seat_for
from ladder.actions.seasons import add_season
from ladder.events.journal import changing
from ladder.kinds.checks import GameChecker
from ladder.kinds.drafts import GameDraft
from ladder.models import Batch, Ladder
from ladder.ratings.leaderboards import strengths
from ladder.replay.scheduling import catch_up
from laureate.demo import simulation
from laureate.demo.cast import MASKS, RACES, Member, enrol_members, in_character
from laureate.demo.honours import crown_champions, dress_club
from laureate.demo.leagues import hold_leagues
from laureate.demo.night import hold_club_night
from laureate.demo.tournaments import hold_tournaments
from laureate.demo.webhooks import connect_scoreboard
from matchmaking.matches import invite
from matchmaking.models import LONGEST_STAY, Match, Report
from matchmaking.queue import join_queue
from matchmaking.reports import dispute
from matchmaking.shapes import shape_of
from players.enrolment import create_player
from players.lookup import find_name
from players.models import Account, Club, Name, Player

# User name: the player they are, and whether they organise.
LOGINS = {
    "admin": ("", True),
    "organiser": ("Ragnhild Vik", True),
    "ase": ("Åse Holm", False),
    "quinn": ("Quinn", False),
}
WORD_LADDERS = [
    ("word-english", "English", "Fixed board", 2600),
    ("word-english-random", "English", "Random board", 700),
    ("word-dutch", "Dutch", "Fixed board", 450),
    ("word-dutch-random", "Dutch", "Random board", 160),
]
HISTORY_DAYS = 720


def build_demo(password: str) -> None:
    rng, now = random.Random(2), timezone.now()
    with write_lock():
        Club(name="Harbour Games Club", open_signup=True).save()
        members = enrol_members(rng)
        for slug, language, board, count in WORD_LADDERS:
            ladder = create_ladder(
                slug, "word", title="Word game", language=language, board=board, by=None
            )
            regulars = members if language == "English" else members[1::3] + members[5:6]
            _play_duels(rng, ladder, regulars, now, count)
        gamblers = [replace(member, skill=rng.gauss(0, 260)) for member in members[:34]]
        backgammon = create_ladder("backgammon", "backgammon", by=None)
        _play_duels(rng, backgammon, gamblers, now, 1100)
        _store(backgammon, simulation.backgammon_matches(gamblers[14:], now))

        masks = in_character(rng, members[5:], MASKS)
        times = simulation.evenings(rng, now, HISTORY_DAYS, 150)
        games = [simulation.mafia(rng, masks, at) for at in times]
        roles = {"roles": "boss:Don,commissar:Sheriff"}
        _store(create_ladder("mafia", "mafia", settings=roles, by=None), games)
        games = list(simulation.conquests(rng, in_character(rng, members[2:], RACES), now, 34))
        _store(create_ladder("galaxy", "galaxy", by=None), games)
        times = simulation.evenings(rng, now, 300, 140)
        games = [simulation.doubles(rng, members[8:22], at) for at in times]
        _store(create_ladder("table-football", "teams", by=None), games)
        _play_board_games(members[:1] + members[4:15], now)
        _open_accounts(password)
        hold_tournaments(rng, members, masks, now)
        hold_leagues(members, now)
        _add_oddities(members, now)
        _leave_errands(now)
        connect_scoreboard()
        hold_club_night()
        _add_seasons(now)
    for ladder in Ladder.objects.all():
        catch_up(ladder.pk)
    dress_club()
    crown_champions()


def _add_seasons(now: datetime) -> None:
    """Laid over the history that is there, in each length and with each way of ranking."""
    first_day = (now - timedelta(days=HISTORY_DAYS)).date().replace(day=1)
    new_year = first_day.replace(month=1)
    quarter = first_day.replace(month=first_day.month - (first_day.month - 1) % 3)
    ladders = Ladder.objects.in_bulk(field_name="slug")
    add_season(ladders["word-english"], first_day=quarter, repeat=3, by=None)
    add_season(ladders["backgammon"], first_day=first_day, repeat=1, min_games=3, by=None)
    add_season(ladders["mafia"], first_day=quarter, repeat=3, ranked_by="points", by=None)
    add_season(ladders["galaxy"], first_day=new_year, repeat=12, min_games=2, by=None)


def _play_duels(
    rng: random.Random, ladder: Ladder, members: list[Member], now: datetime, count: int
) -> None:
    """Two members left long ago and two have just joined, so some are idle or provisional."""
    games = []
    for at in simulation.evenings(rng, now, HISTORY_DAYS, count):
        absent = members[10:12] if now - at < timedelta(days=420) else []
        absent = absent + (members[12:14] if now - at > timedelta(days=20) else [])
        present = [member for member in members if member not in absent]
        games.append(simulation.duel(rng, ladder, *simulation.even_pair(rng, present), at))
    _store(ladder, games)


def _play_board_games(members: list[Member], now: datetime) -> None:
    rng = random.Random(3)
    times = simulation.evenings(rng, now, 300, 120)
    ladder = create_ladder("board-game", "placings", title="Board game", by=None)
    _store(ladder, [simulation.board_game(rng, members, at) for at in times])


def _store(ladder: Ladder, games: list[GameDraft]) -> None:
    """Past games go in as an import's games do: checked, but with no log entry each."""
    checker, batch = GameChecker(ladder.kind, timezone.now()), Batch.objects.create(ladder=ladder)
    for game in games:
        checker.check(game)
    with changing(None) as journal:
        publish_batch(journal, batch, games, store_batch(batch, games))


def _open_accounts(password: str) -> None:
    for username, (name, organises) in LOGINS.items():
        account = Account.objects.create_user(
            username, password=password, is_staff=not name, is_superuser=not name
        )
        if name:
            account.ladders.set(Ladder.objects.all() if organises else [])
            player = find_name(name).player
            player.account = account
            player.save(update_fields=["account"])


def _add_oddities(members: list[Member], now: datetime) -> None:
    """An AI game, a local game, a corrected one and a void one."""
    ladder = Ladder.objects.get(slug="word-english")
    organiser = Account.objects.get(username="organiser")
    names = [member.name for member in members]
    robot = create_player("Lexibot", is_ai=True).main_name

    def game(hours_ago: int, one: int, other: int | None, unrated: str = "") -> GameDraft:
        seats = [
            seat_for(names[one], side=1, score=417 + 7 * hours_ago),
            seat_for(robot if other is None else names[other], side=2, score=404 - 8 * hours_ago),
        ]
        return GameDraft(_hours_before(now, hours_ago), seats, "side1", first=1, unrated=unrated)

    submit_game(ladder, game(9, 5, None), by=organiser)
    submit_game(ladder, game(8, 8, 9, "local"), by=organiser)
    twin = submit_game(ladder, game(7, 6, 7), by=organiser)
    void_game(twin, by=organiser, reason="Entered twice")
    mistake = submit_game(ladder, game(2, 4, 5), by=organiser)
    correct_game(mistake, game(2, 5, 4), by=organiser, reason="The names were the wrong way round")


def _leave_errands(now: datetime) -> None:
    """Things that wait for the players and organisers, so that each login has work to do."""
    ase, quinn, ragnhild = (
        Player.objects.get(account__username=name) for name in ("ase", "quinn", "organiser")
    )
    word, backgammon = (Ladder.objects.get(slug=slug) for slug in ("word-english", "backgammon"))

    def report(sender: Player, opponent: Player, hours_ago: int) -> Match:
        match = Match(
            ladder=backgammon, player1=sender, player2=opponent, origin=Match.Origin.TABLE
        )
        at, details = _hours_before(now, hours_ago), {"gammon": True}
        return send_played_game(
            Report(match=match, side=1, played_at=at, outcome="side1", details=details)
        )

    invite(word, quinn, ase, rated=True)
    # One seat is left in each queue, so whoever joins is given a game.
    for ladder in Ladder.objects.filter(slug__in=["table-football", "board-game"]):
        others = Player.objects.filter(account=None, is_ai=False, seats__game__ladder=ladder)
        ratings = strengths(ladder, {ase.pk, *others.values_list("pk", flat=True)})
        own = ratings.pop(ase.pk).rating
        nearest = sorted(ratings, key=lambda pk: abs(ratings[pk].rating - own))
        for pk in nearest[: shape_of(ladder).seats - 1]:
            join_queue(ladder, Player.objects.get(pk=pk), LONGEST_STAY)
    report(ragnhild, ase, hours_ago=3)
    contested = report(quinn, ase, hours_ago=26)
    dispute(contested, ase, contested.report.pk, "Quinn did win, but it was no gammon.")
    assert quinn.account is not None
    ask_for_name(quinn.account, quinn, "Quicksilver", Name.Kind.CHARACTER)


def _hours_before(now: datetime, hours: int) -> datetime:
    return now.replace(second=0, microsecond=0) - timedelta(hours=hours)
