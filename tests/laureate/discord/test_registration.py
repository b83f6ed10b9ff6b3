import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from laureate.tasks import register_discord_commands
from tests.builders import make_ladder
from tests.laureate.discord.users import PUBLIC_KEY

pytestmark = pytest.mark.usefixtures("application", "db")
OURS = "https://club.example/discord/interactions/"


@pytest.fixture(autouse=True)
def same_application(discord):
    discord.application["verify_key"] = PUBLIC_KEY


def report_options(discord):
    [report] = [command for command in discord.commands if command["name"] == "report"]
    return [option["name"] for option in report["options"]]


def test_the_site_registers_by_itself_and_again_only_after_a_change(discord):
    register_discord_commands()
    assert [c["name"] for c in discord.commands] == ["rank", "top", "rivalry", "queue", "report"]
    assert discord.application["interactions_endpoint_url"] == OURS
    assert "gammon" not in report_options(discord)
    discord.requests.clear()
    register_discord_commands()
    assert discord.requests == []
    make_ladder("duel", gammons=True)
    register_discord_commands()
    assert "gammon" in report_options(discord)


def test_the_commands_keep_the_rules_that_discord_gives_only_in_prose(discord):
    register_discord_commands()
    for command in discord.commands:
        required = [option["required"] for option in command["options"]]
        assert required == sorted(required, reverse=True)
        for each in (command, *command["options"]):
            assert re.fullmatch(r"[a-z_]{1,32}", each["name"])
            assert each["description_localizations"].keys() == {
                *("de", "en-GB", "nl", "no", "pt-BR", "ru")
            }


def test_an_outage_is_tried_again_and_a_wrong_token_rests(discord, settings, caplog):
    discord.refuse(502)
    register_discord_commands()
    register_discord_commands()
    assert discord.commands
    discord.requests.clear()
    settings.DISCORD_BOT_TOKEN = "mistyped"
    register_discord_commands()
    register_discord_commands()
    assert len(discord.requests) == 1
    assert "401" in caplog.text
    assert "mistyped" not in caplog.text


def test_only_the_command_takes_an_application_from_another_site(discord):
    discord.application["interactions_endpoint_url"] = "https://old.example/"
    register_discord_commands()
    assert [request.method for request in discord.requests] == ["GET"]
    call_command("connect_discord", stdout=(printed := StringIO()))
    assert discord.application["interactions_endpoint_url"] == OURS
    assert "client_id=900&scope=bot+applications.commands" in printed.getvalue()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DISCORD_BOT_TOKEN", ""),
        ("DISCORD_BOT_TOKEN", "mistyped"),
        ("DISCORD_PUBLIC_KEY", "0" * 64),
        ("PUBLIC_URL", "http://club.example"),
    ],
)
def test_the_command_names_the_wrong_setting(discord, settings, name, value):
    setattr(settings, name, value)
    with pytest.raises(CommandError, match=f"LAUREATE_{name}"):
        call_command("connect_discord")
    assert discord.commands == []
