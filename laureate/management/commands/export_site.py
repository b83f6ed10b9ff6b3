from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from desk.exports.whole_site import export_site
from laureate.ops.backups import private_draft
from laureate.ops.commands import SiteCommand, failures_explained


class Command(SiteCommand):
    help = "Write the whole site to one file, which import_site reads on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        with (
            failures_explained(file),
            private_draft(file) as draft,
            draft.open("w", encoding="utf-8") as opened,
        ):
            export_site(opened)
        self.stdout.write(f"Wrote {file}. It holds password hashes and e-mail addresses.")
