from typing import Any

from django.core.management import CommandError

from announcing.discord.client import DiscordError
from laureate.discord.registration import register
from laureate.ops.commands import SiteCommand


class Command(SiteCommand):
    help = "Point the Discord application at this site, and register its slash commands."

    def handle(self, **options: Any) -> str:
        try:
            invitation = register(take_over=True)
        except DiscordError as error:
            advice = {
                400: "The site has to be running, and reachable at LAUREATE_PUBLIC_URL.",
                401: "Check LAUREATE_DISCORD_BOT_TOKEN.",
            }.get(error.status, "Try again later.")
            raise CommandError(f"Discord did not agree ({error}). {advice}") from error
        return f"The commands are registered. Add them to your server here:\n{invitation}"
