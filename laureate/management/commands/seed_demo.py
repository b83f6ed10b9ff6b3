import secrets
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from ladder.models import Ladder
from laureate.demo.club import LOGINS, build_demo
from laureate.ops.commands import SiteCommand
from players.models import Account, Player


class Command(SiteCommand):
    help = "Fill an empty site with a made-up club, and print its logins."

    def handle(self, **options: Any) -> None:
        password_file = settings.DATA_DIR / "demo_password"
        if not any(model.objects.exists() for model in (Ladder, Player, Account)):
            self.stdout.write("Playing two years of games at the demo club…")
            password_file.touch(mode=0o600)
            password_file.write_text(secrets.token_hex(6))
            build_demo(password_file.read_text())
        elif not password_file.exists():
            raise CommandError("This site is not empty. “up --demo” keeps the demo apart from it.")

        self.stdout.write(f"Demo logins, all with the password {password_file.read_text()}")
        for username, (name, organises) in LOGINS.items():
            role = f"{'organiser' if organises else 'player'}, {name}" if name else "administrator"
            self.stdout.write(f"  {username:<10} {role}")
