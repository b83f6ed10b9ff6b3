from pathlib import Path

from django.template.defaultfilters import filesizeformat

from laureate.ops.backups.copying import back_up
from laureate.ops.commands import FileCommand


class Command(FileCommand):
    """Not a SiteCommand: a backup taken before an upgrade must not migrate first."""

    help = "Copy the whole database to a file, while the site runs."

    def copy(self, file: Path) -> str:
        back_up(file)
        return f"Backed up to {file} ({filesizeformat(file.stat().st_size)})."
