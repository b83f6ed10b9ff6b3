"""Every route of the site is listed here under who may use it, and tried by those who may not.

The API, the sign-in pages and Django's admin have rules and tests of their own.
"""

from datetime import date

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from announcing.webhooks import add_webhook
from core.models import Job
from desk.games import submit_game
from ladder.accuracy.tuning import tune
from ladder.actions.keys import create_key
from ladder.actions.seasons import add_season
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Change, StartingRating
from matchmaking.models import Match, Report
from players.models.account import MemberRequest
from tests.builders import conquest_game, make_account, make_ladder, play, player
from tests.tournaments.builders import make_tournament

PUBLIC = """
    home ladder ladder_games ladder_rules players player player_graph compare game rivalry
    rivalry_graph rivalry_image ladder_embed ladder_share club_logo accuracy player_options
    health liveness
    export_leaderboard export_games export_starts export_tournament tournaments tournament
    round_sheets tournament_bracket
    tournament_table round_sheet ladder_screen tournament_screen find_game
    roll_of_honour export_honours player_honours season_review review_image
    export_pgn export_tournament_pgn export_trf choose_language
"""
BY_SECRET_LINK = "join welcome use_personal_link unsubscribe"
BY_SIGNATURE = "discord_interactions"
MEMBERS = """
    me choose_name ask_for_name find_claim withdraw_request claim_player my_data download_my_data
    change_name sign_in_methods notice_settings
    own_boards report_board play_tournament check_in
    erase_me sign_up_team tournament_sign_up invite queue report_played challenge
"""
THE_TWO_PLAYERS = "match match_news answer_match"
ANY_ORGANISER = "desk new_player changes duplicates requests disputes api_keys webhooks"
ITS_ORGANISERS = """
    desk_ladder ladder_settings ladder_tiers starting_ratings remove_starting_rating ladder_name
    ladder_roles ladder_seasons plan_seasons edit_season remove_season
    archive_ladder reopen_ladder enter_game edit_game void_game restore_game reorder_game hand_over
    change manage_player split_player preview job tuning preview_tuning revoke_api_key
    decide_request dispute new_tournament run_tournament change_entry edit_tournament tournament_k
    check_ins club_night start_night night_result
    delete_tournament pair_round unpair_round edit_pairings enter_round import import_preview
    seed_bracket match_lengths personal_link
    deal pair_divisions start_next draw_knockout enter_team
    webhook test_webhook stop_webhook resume_webhook remove_webhook
    import_done reorder_tournaments join_or_split
"""
ADMINISTRATORS = """
    new_ladder club_settings club_look ladder_organisers members member erase_player
    backups download_backup download_fresh_backup
"""

# Each route with somebody who may use it, and those who may not.
GUARDED = {
    name: (allowed, refused.split())
    for names, allowed, refused in [
        (THE_TWO_PLAYERS, "player", "visitor outsider organiser"),
        (ANY_ORGANISER, "outsider", "visitor player"),
        (ITS_ORGANISERS, "organiser", "visitor player outsider"),
        (ADMINISTRATORS, "administrator", "visitor player outsider organiser"),
    ]
    for name in names.split()
}
OPEN_TO_VISITORS = [*PUBLIC.split(), *BY_SECRET_LINK.split(), BY_SIGNATURE]


def routes(patterns=None, address="", arguments=()):
    """Each route's name with the names of its arguments."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        own = (address + str(pattern.pattern), (*arguments, *pattern.pattern.regex.groupindex))
        if own[0].startswith(("api/", "accounts/", "admin/")):
            continue
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, *own)
        else:
            yield pattern.name, own


class Site:
    """A club with one of everything, all of which belongs to the ladders of `organiser`."""

    def __init__(self):
        ladder, galaxy = make_ladder("word"), make_ladder("galaxy")
        mafia = make_ladder("mafia")
        accounts = {
            "player": make_account("ada", plays_as="Ada"),
            "organiser": make_account("olga", organises=[ladder, galaxy, mafia], plays_as="Olga"),
            "outsider": make_account("otto", organises=[make_ladder("duel")], plays_as="Otto"),
            "administrator": make_account("root", admin=True),
        }
        self.clients = {"visitor": Client()} | {role: Client() for role in accounts}
        for role, account in accounts.items():
            self.clients[role].force_login(account)

        organiser, game = accounts["organiser"], play(ladder, "Ada", "Bo")
        make_tournament(ladder, "Open", ["Ada", "Bo"], date(2024, 1, 1), format="swiss", rounds=3)
        make_tournament(ladder, "Cup", ["Ada", "Bo"], format="knockout")
        set_starting_ratings(ladder, [StartingRating(player=player("Bo"), rating=1600)], by=None)
        add_season(ladder, first_day=date(2024, 1, 1), last_day=date(2024, 1, 31), by=None)
        pair = {"player1": player("Ada"), "player2": player("Bo")}
        match = Match.objects.create(ladder=ladder, origin="table", state="referred", **pair)
        Report.objects.create(match=match, side=1, outcome="side1")
        claim = make_account("bo").member_requests.create(
            kind=MemberRequest.Kind.CLAIM, player=player("Bo")
        )
        proposed = self.clients["organiser"].post(
            reverse("starting_ratings", args=["word"]), {"start1-player": "Ada", "start1-rating": 9}
        )
        assert proposed.status_code == 302
        job = Job.objects.get()
        found = {"tuning": tune(ladder).as_json()}
        tuned = Job.objects.create(ladder=ladder, owner=organiser, state="done", result=found)
        imported = Job.objects.create(
            ladder=ladder, owner=organiser, state="done", result={"counts": {}, "change": None}
        )
        races = dict.fromkeys(["Ada", "Bo"], ("", None))

        self.ids = {
            "games/": game.pk,
            "games/<int:pk>/hand-over/": submit_game(galaxy, conquest_game(races), by=None).pk,
            "changes/": Change.objects.get(game=game).pk,
            "matches/": match.pk,
            "desk/disputes/": match.pk,
            "desk/keys/": create_key("Bot", [ladder], by=organiser)[0].pk,
            "desk/webhooks/": add_webhook("https://bot.example/", ladder, by=None).pk,
            "desk/members/": accounts["player"].pk,
            "desk/requests/": claim.pk,
            "me/requests/": claim.pk,
            "ladders/<slug:slug>/night/": 1,
            "jobs/": job.pk,
            "ladders/<slug:slug>/import/": imported.pk,
            "previews/": job.pk,
            "ladders/<slug:slug>/manage/starts/": StartingRating.objects.get().pk,
            "ladders/<slug:slug>/tuning/": tuned.pk,
        }

    def address(self, name):
        pattern, arguments = dict(routes())[name]
        slugs = {"ladders": "mafia" if name == "ladder_roles" else "word", "tournaments": "open"}
        if name in ("seed_bracket", "match_lengths"):
            slugs["tournaments"] = "cup"
        prefix = max(filter(pattern.startswith, self.ids), key=len, default=None)
        values = {
            "slug": slugs.get(pattern.split("/")[0], "ada"),
            "pk": self.ids.get(prefix),
            "other": "open" if pattern.startswith("tournaments") else "bo",
            "player_slug": "bo",
            "season_slug": "january-2024",
            "number": 1,
            "ladder_slug": "word",
            "format": "csv",
            "code": "guess",
            "name": "2024-01-01T000000Z-daily",
        }
        return reverse(name, kwargs={argument: values[argument] for argument in arguments})

    def attempt(self, role, method, name):
        """The reply, and any statements that wrote. All of it is then taken back."""
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            reply = getattr(self.clients[role], method)(self.address(name))
            transaction.set_rollback(True)
        writes = ("INSERT", "UPDATE", "DELETE")
        return reply, [query["sql"] for query in queries if query["sql"].startswith(writes)]


def is_sent_to_sign_in(reply):
    return reply.status_code == 302 and reply.url.startswith(reverse("account_login"))


def is_turned_away(reply):
    return reply.status_code in (403, 404, 405) or is_sent_to_sign_in(reply)


@pytest.fixture
def site(db):
    return Site()


def test_every_route_is_listed_once():
    listed = [*OPEN_TO_VISITORS, *MEMBERS.split(), *GUARDED]
    assert sorted(listed) == sorted(name for name, _ in routes())


def test_guarded_routes_turn_away_everyone_without_the_right(site):
    for name, (_, refused) in GUARDED.items():
        for role in refused:
            for method in ("get", "post"):
                reply, writes = site.attempt(role, method, name)
                assert is_turned_away(reply), (name, role, method)
                assert writes == [], (name, role, method)


def test_those_same_addresses_let_in_those_with_the_right(site):
    for name, (allowed, _) in GUARDED.items():
        replies = (site.attempt(allowed, method, name)[0] for method in ("get", "post"))
        assert not all(map(is_turned_away, replies)), name


def test_members_routes_ask_a_visitor_to_sign_in(site):
    for name in MEMBERS.split():
        for method in ("get", "post"):
            reply, writes = site.attempt("visitor", method, name)
            assert is_sent_to_sign_in(reply) or reply.status_code == 405, (name, method)
            assert writes == [], (name, method)


def test_a_visitor_changes_nothing_by_posting_to_open_routes(site):
    for name in OPEN_TO_VISITORS:
        assert site.attempt("visitor", "post", name)[1] == [], name
