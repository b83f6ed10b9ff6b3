from pathlib import Path

from desk.exports.whole_site import export_site
from laureate.ops.backups.copying import private_draft
from laureate.ops.commands import FileCommand, SiteCommand


class Command(FileCommand, SiteCommand):
    help = "Write the whole site to one file, which import_site reads on either database."

    def copy(self, file: Path) -> str:
        with private_draft(file) as draft, draft.open("w", encoding="utf-8") as opened:
            export_site(opened)
        return f"Wrote {file}. It holds password hashes and e-mail addresses."
