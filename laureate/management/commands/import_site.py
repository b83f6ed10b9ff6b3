from pathlib import Path

from announcing.upkeep import advice_after_restoring
from desk.exports.whole_site import import_site
from ladder.models import Ladder
from laureate.ops.commands import FileCommand, SiteCommand


class Command(FileCommand, SiteCommand):
    help = "Fill an empty site from a file that export_site wrote."

    def copy(self, file: Path) -> str:
        with file.open("rb") as opened:
            import_site(opened)
        counts = (f"  {each.slug}: {each.game_count:,} games" for each in Ladder.objects.all())
        return "\n".join([f"Imported {file}.", *counts, *advice_after_restoring()])
