from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError, CommandParser

from desk.exports.whole_site import export_site
from ladder.commands import SiteCommand


class Command(SiteCommand):
    help = "Write the whole site to one file, which import_site reads on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        try:
            # An earlier export stays whole until this one is.
            with TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder) / "site"
                draft.touch(mode=0o600)
                with draft.open("w", encoding="utf-8") as opened:
                    export_site(opened)
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from error
        self.stdout.write(f"Wrote {file}. It holds password hashes and e-mail addresses.")
