import re
from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone, translation

from announcing import http
from announcing.delivering import deliver_next
from announcing.models import Delivery, Receiver
from announcing.news.games import find_news
from announcing.outbox import send_now
from announcing.webhooks import add_webhook, resume_webhook, send_test, stop_webhook
from core.refusals import Refusal
from desk.erasing import erase_player
from desk.games import submit_correction, submit_game, submit_round
from desk.merging import merge_players
from ladder.actions.corrections import correct_game, restore_game, void_game
from ladder.actions.undoing import undo
from ladder.actions.voiding import void_games_of
from ladder.models import Change
from tests.announcing.test_news import lately, seeded
from tests.builders import (
    board,
    conquest_game,
    day,
    duel,
    make_account,
    make_ladder,
    placings_game,
    play,
    player,
)
from tests.desk.imports.running import run_import
from tests.laureate.web.members.visitors import signed_in, words
from tests.tournaments.builders import make_tournament
from tournaments.brackets.actions import draw_bracket
from tournaments.round_actions import pair_round, unpair_round

pytestmark = pytest.mark.usefixtures("application", "discord")
DISCORD = "https://discord.com/api/webhooks/123/a-Secret_token"
SLACK = "https://hooks.slack.com/services/T1/B2/secret"
GAMES = ["results", "corrections", "imports"]


@pytest.fixture
def organiser(ladder):
    return make_account("olga", organises=[ladder])


@pytest.fixture
def channel(ladder, organiser):
    return add_webhook(DISCORD, ladder, GAMES, by=organiser)


@pytest.fixture
def posts(discord):
    """Sends what is due, and gives what the Discord channel then shows."""

    def posts():
        send_now()
        return [post["content"].replace("\\", "") for post in discord.posts.values()]

    return posts


@pytest.fixture
def titles(posts):
    return lambda: [post.splitlines()[0].strip("*") for post in posts()]


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def test_pasting_an_address_is_all_that_it_takes(ladder, organiser, posts, settings, discord):
    settings.DISCORD_BOT_TOKEN = settings.DISCORD_PUBLIC_KEY = ""
    form = {"address": DISCORD, "ladder": ladder.slug, "topics": GAMES}
    page = signed_in(organiser).post(reverse("webhooks"), form, follow=True)
    assert "Discord channel" in words(page)
    assert "Secret_token" not in page.text
    game = play(ladder, "Ann", "Bo")
    ann, bo = (round(row.rating) for row in board(ladder).values())
    assert posts() == [
        f"**Ann beat Bo**\n{ladder} · 1 Jan 2024\n"
        f"Ann {ann} (+{ann - 1500})\nBo {bo} (−{1500 - bo})\n"
        f"<https://club.example/games/{game.pk}/>"
    ]
    assert discord.requests[0].path == "/webhooks/123/a-Secret_token"


def test_a_corrected_voided_or_restored_game_edits_its_post(ladder, channel, titles):
    game, _other = play(ladder, "Ann", "Bo"), play(ladder, "Cy", "Di")
    assert titles() == ["Ann beat Bo", "Cy beat Di"]
    correct_game(game, duel("Ann", "Bo", "side2"), by=None)
    assert titles() == ["Corrected: Bo beat Ann", "Cy beat Di"]
    void_game(game, by=None)
    assert titles() == ["Void: Bo beat Ann", "Cy beat Di"]
    restore_game(game, by=None)
    assert titles() == ["Corrected: Bo beat Ann", "Cy beat Di"]


def test_a_game_without_a_post_gets_one_only_if_corrections_are_chosen(ladder, titles):
    old = play(ladder, "Ann", "Bo")
    add_webhook(DISCORD, ladder, ["results"], by=None)
    new = play(ladder, "Cy", "Di")
    send_now()
    void_game(old, by=None), void_game(new, by=None)
    assert titles() == ["Void: Cy beat Di"]
    Receiver.objects.update(topics=GAMES)
    restore_game(old, by=None), void_game(old, by=None)
    assert titles() == ["Void: Cy beat Di", "Void: Ann beat Bo"]


def test_voiding_a_players_games_edits_each_despite_a_rate_limit(ladder, channel, titles, discord):
    for other in ("Bo", "Cy", "Di"):
        play(ladder, "Ann", other)
    send_now()
    void_games_of(player("Ann"), by=None)
    discord.mishaps.extend([None, None])
    discord.rate_limit(30.5)
    assert titles()[:2] == ["Void: Ann beat Bo", "Ann beat Cy"]
    with later(seconds=20):
        assert titles()[1] == "Ann beat Cy"
    with later(seconds=31):
        assert titles()[:3] == [f"Void: Ann beat {other}" for other in ("Bo", "Cy", "Di")]
    assert [request.method for request in discord.requests[3:]] == ["POST", *["PATCH"] * 4]


def test_an_erased_players_name_leaves_every_post(ladder, posts, discord):
    add_webhook(DISCORD, ladder, ["results", "rounds"], by=None)
    play(ladder, "Annie", "Bo"), play(ladder, "Ann", "Cy"), play(ladder, "Bo", "Cy")
    pair_round(make_tournament(ladder, "Open", ["Ann", "Bo"], format="swiss", rounds=1), 1, by=None)
    send_now()
    merge_players(player("Annie"), player("Ann"), by=None)
    assert [post.count("Ann ") > 0 for post in posts()] == [True, True, False, True]
    erase_player(player("Ann"), by=None)
    assert "Ann" not in str(posts())
    assert len(discord.posts) == 4
    discord.requests.clear()
    erase_player(player("Cy"), by=None)
    assert ("Cy" in str(posts()), len(discord.requests)) == (False, 2)


def test_resuming_from_now_still_erases_a_name(ladder, organiser, channel, titles):
    play(ladder, "Ann", "Bo")
    send_now()
    stop_webhook(channel, "by_hand", by=organiser)
    play(ladder, "Bo", "Cy")
    erased = player("Ann")
    erase_player(erased, by=None)
    resume_webhook(channel, skip_missed=True, by=organiser)
    assert titles() == [f"Former player {erased.pk} beat Bo"]


def test_many_edits_hold_up_no_result_and_are_listed_once(ladder, organiser, channel, discord):
    for other in ("Bo", "Cy", "Di", "Ed"):
        play(ladder, "Ann", other)
    send_now()
    discord.requests.clear()
    erase_player(player("Ann"), by=None)
    deliver_next(channel.pk)
    play(ladder, "Bo", "Cy")
    send_now()
    assert [each.method for each in discord.requests] == [*["PATCH"] * 2, "POST", *["PATCH"] * 2]
    page = signed_in(organiser).get(channel.get_absolute_url())
    assert page.text.count("Erased the player") == 1


def test_a_round_lists_its_boards_until_it_is_taken_back(ladder, posts):
    add_webhook(DISCORD, ladder, ["rounds"], by=None)
    tournament = make_tournament(
        ladder, "Open", ["Ann", "Bo", "Cy", "Di"], format="swiss", rounds=2
    )
    pair_round(tournament, 1, by=None)
    boards = "\n".join(f"{each.number}. {each}" for each in tournament.boards.all())
    assert posts() == [
        f"**Paired round 1 of Open**\n{boards}\n<https://club.example/tournaments/open/>"
    ]
    unpair_round(tournament, 1, by=None)
    [post] = posts()
    assert "No games are paired in this round." in post


def test_a_bracket_lists_its_first_round(ladder, posts):
    add_webhook(DISCORD, ladder, ["rounds"], by=None)
    names = ["Ann", "Bo", "Cy", "Di"]
    cup = make_tournament(ladder, "Cup", names, format="knockout")
    draw_bracket(cup, list(map(player, names)), by=None)
    [post] = posts()
    assert "Cup**\n1. Ann – Di\n2. Bo – Cy\n<" in post


def test_a_brackets_later_round_is_told_once_unless_its_players_change(ladder, posts):
    add_webhook(DISCORD, ladder, ["rounds"], by=None)
    names = ["Ann", "Bo", "Cy", "Di"]
    cup = make_tournament(ladder, "Cup", names, timezone.localdate(), format="knockout")
    draw_bracket(cup, list(map(player, names)), by=None)
    [game] = submit_round(cup, 1, [duel("Ann", "Di", at=lately())], by=None)
    assert len(posts()) == 1
    submit_round(cup, 1, [duel("Bo", "Cy", at=lately())], by=None)
    [_draw, final] = posts()
    assert final.startswith("**Cup · Final**\n3. Ann – Bo\n")

    play(ladder, "Bobby", "Cy")
    merge_players(player("Bo"), player("Bobby"), by=None)
    assert len(posts()) == 2
    draft = game.as_draft()
    draft.outcome = "side2" if draft.outcome == "side1" else "side1"
    submit_correction(game, draft, by=None)
    assert ["3. Di – Bobby" in post for post in posts()] == [False, True, True]
    submit_round(cup, 2, [duel("Di", "Bobby", at=lately())], by=None)
    assert len(posts()) == 3


def test_news_shows_what_became_of_its_game(db, posts):
    add_webhook(DISCORD, ladder := seeded("word"), ["upsets"], by=None)
    find_news()
    game = play(ladder, "Ed", "Ada", at=lately())
    find_news()
    [post] = posts()
    assert re.match(r"\*\*Won with a chance of \d%: Ed\*\*\nEd beat Ada\n", post)
    void_game(game, by=None)
    assert posts() == [post.replace("Ed beat", "Void: Ed beat")]
    erase_player(player("Ada"), by=None)
    assert "Ada" not in str(posts())


def test_an_import_is_one_message_and_so_are_its_corrections(ladder, channel, titles, tmp_path):
    sheet = tmp_path / "games.csv"
    for result in ("1-0", "0-1"):
        rows = [f"2024-01-0{n},Ann,Bo {n},{result if n < 3 else '1-0'}" for n in range(1, 10)]
        sheet.write_text("\n".join(["date,player1,player2,result", *rows]))
        run_import(ladder, sheet, "--changed=correct")
    assert Change.objects.filter(action="game.corrected").count() == 2
    undo(Change.objects.filter(action="import.published").latest("pk"), by=None)
    assert [title.split()[0] for title in titles()] == ["Imported", "Imported", "Took"]


def test_a_game_in_progress_is_posted_when_it_ends(db, titles):
    add_webhook(DISCORD, galaxy := make_ladder("galaxy"), GAMES, by=None)
    races = dict.fromkeys(["Ann", "Bo"], ("", None))
    game = submit_game(galaxy, conquest_game(races), by=None)
    ending = {"Ann": ("winner", 100), "Bo": ("survivor", 10)}
    correct_game(game, conquest_game(ending, day(9), started_at=day(0)), by=None)
    game.refresh_from_db()
    assert titles() == [game.headline]


def test_a_large_game_with_awkward_names_fits_and_pings_nobody(db, discord):
    ladder = make_ladder("placings")
    for address in (DISCORD, SLACK):
        add_webhook(address, ladder, GAMES, by=None)
    names = ["<!channel> & @everyone", *(f"{n}{'*' * 77}" for n in range(40))]
    submit_game(ladder, placings_game(*names), by=None)
    send_now()
    [post], [slack] = discord.posts.values(), discord.slack_posts
    assert post["content"].startswith(r"**\<!channel\> & \@everyone came first of 41**")
    assert post["allowed_mentions"] == {"parse": []}
    assert slack["text"].startswith("&lt;!channel&gt; &amp; @everyone came first of 41\n")
    assert ("\n29 more\n" in slack["text"], slack["mrkdwn"]) == (True, False)


def test_slack_takes_a_correction_as_a_new_post(ladder, discord):
    add_webhook(SLACK, ladder, GAMES, by=None)
    game = play(ladder, "Ann", "Bo")
    send_now()
    void_game(game, by=None)
    send_now()
    titles = [post["text"].splitlines()[0] for post in discord.slack_posts]
    assert titles == ["Ann beat Bo", "Void: Ann beat Bo"]
    assert discord.requests[0].path == "/services/T1/B2/secret"


def test_a_stall_or_an_outage_loses_nothing(ladder, channel, titles, discord, monkeypatch):
    play(ladder, "Ann", "Bo"), play(ladder, "Cy", "Di")
    with monkeypatch.context() as patch:
        patch.setattr(http, "SECONDS_TO_ANSWER", 0.05)
        discord.stall()
        assert titles() == []
    assert Delivery.objects.earliest("pk").problem == "timed_out"
    discord.refuse(502)
    with later(minutes=1):
        assert titles() == []
    with later(minutes=2):
        assert titles() == ["Ann beat Bo", "Cy beat Di"]


def test_a_refused_or_deleted_post_holds_up_no_other(ladder, channel, titles, discord):
    game = play(ladder, "Ann", "Bo")
    send_now()
    discord.posts.clear()
    void_game(game, by=None), play(ladder, "Cy", "Di"), play(ladder, "Ed", "Flo")
    discord.mishaps.append(None)
    discord.refuse(400, 200000)
    assert titles() == ["Ed beat Flo"]


@pytest.mark.parametrize(
    ("address", "refusal"), [(DISCORD, (404, 10015)), (DISCORD, (401, 50027)), (SLACK, (404,))]
)
def test_a_deleted_webhook_is_stopped(ladder, discord, address, refusal, caplog):
    add_webhook(address, ladder, GAMES, by=None)
    play(ladder, "Ann", "Bo")
    discord.refuse(*refusal)
    send_now()
    assert Receiver.objects.get().stopped == "gone"
    assert "secret" not in caplog.text.lower()


def test_a_test_goes_to_the_thread_in_the_channels_language(
    ladder, organiser, posts, discord, monkeypatch
):
    address = "https://canary.discordapp.com/api/v10/webhooks/123/token?thread_id=77"
    send_test(add_webhook(address, ladder, GAMES, language="de", by=organiser), by=organiser)
    monkeypatch.setattr("announcing.chat.changes._", lambda text: translation.get_language())
    assert posts() == ["**Laureate**\nde\n<https://club.example/>"]
    assert discord.requests[0].query == {"wait": "true", "thread_id": "77"}


@pytest.mark.parametrize(
    "address",
    [
        "https://discord.com/channels/1/2",
        "https://Discord.com/api/webhooks/123",
        "https://discord.com/api/webhooks/123/../../users/@me",
        "https://app.slack.com/client/T1/C2",
    ],
)
def test_any_other_address_of_theirs_is_refused(ladder, organiser, address):
    with pytest.raises(Refusal, match="webhook’s address"):
        add_webhook(address, ladder, GAMES, by=organiser)
