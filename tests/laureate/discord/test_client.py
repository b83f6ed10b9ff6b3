import pytest

from announcing import http
from announcing.discord.client import DiscordError, send_direct_message
from announcing.discord.messages import Button, Message
from tests.laureate.discord.stand_in import Request, faults_of, needs_description


def failure():
    with pytest.raises(DiscordError) as caught:
        send_direct_message("42", Message("Hello"))
    return caught.value


def test_a_direct_message_reaches_its_user(discord):
    message = Message("Ada won.", "https://club.example/games/1/", [Button("Confirm", "yes")])
    send_direct_message("42", message, nonce="notice-7")
    [(user, sent)] = discord.direct_messages
    assert user == "42"
    assert sent["content"] == "Ada won.\n<https://club.example/games/1/>"
    assert (sent["nonce"], sent["enforce_nonce"]) == ("notice-7", True)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("@everyone <@42> <#7>", r"\@everyone \<\@42\> \<\#7\>"),
        ("**a** _b_ ~~c~~ ||d|| `e`", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\`"),
        ("[win](https://x.example)", r"\[win\](https\://x\.example)"),
        ("# Big\n > quoted\n- item\n1. first", "\\# Big\n\\> quoted\n\\- item\n1\\. first"),
        (":crown: back\\", "\\:crown: back\\\\"),
        ("Anne-Marie O’Neil (Jr), Иван", "Anne-Marie O’Neil (Jr), Иван"),
    ],
)
def test_text_is_not_markdown_and_pings_nobody(name, shown):
    sent = Message(name).as_json()
    assert (sent["content"], sent["allowed_mentions"]) == (shown, {"parse": []})


@pytest.mark.parametrize("letter", ["a", "*", "🎲"])
def test_a_long_message_is_cut_and_keeps_its_link(letter):
    content = Message(letter * 3000, "https://club.example/").as_json()["content"]
    assert 1995 < len(content.encode("utf-16-le")) / 2 <= 2000
    assert content.endswith(f"{letter}…\n<https://club.example/>")


def test_a_refusal_is_final_and_an_outage_is_not(discord):
    discord.refuse(403, 50007, "Cannot send messages to this user")
    discord.refuse(502)
    refusal, outage = failure(), failure()
    assert (refusal.is_temporary, refusal.code, outage.is_temporary) == (False, 50007, True)


def test_a_rate_limit_says_how_long_to_wait(discord):
    discord.rate_limit(2.5)
    error = failure()
    assert (error.is_temporary, error.retry_after) == (True, 2.5)


def test_a_stalled_request_is_given_up(discord, monkeypatch):
    monkeypatch.setattr(http, "SECONDS_TO_ANSWER", 0.05)
    discord.stall()
    error = failure()
    assert (error.is_temporary, str(error)) == (True, "timed_out")


def test_without_the_stand_in_a_test_has_nowhere_to_connect(settings):
    assert (settings.DISCORD_API_URL, settings.SLACK_HOOKS_URL) == ("", "")


@needs_description
@pytest.mark.parametrize(
    ("path", "query", "body"),
    [
        ("/webhooks/1/token", {}, {"content": "a" * 2001}),
        ("/webhooks/1/token", {}, {"contents": "a"}),
        ("/webhooks/1/token", {"waiting": "true"}, {"content": "a"}),
        ("/webhooks/one/token", {}, {"content": "a"}),
        ("/webhook/1/token", {}, {"content": "a"}),
        ("/channels/1/messages", {}, {"content": "a"}),
    ],
)
def test_the_stand_in_finds_a_wrong_request(path, query, body):
    headers = {"Content-Type": "application/json"}
    assert not faults_of(Request("POST", "/webhooks/1/token", {}, headers, {"content": "a"}))
    assert faults_of(Request("POST", path, query, headers, body))
