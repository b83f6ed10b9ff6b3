from pathlib import Path

from laureate.ops.backups import restore
from laureate.ops.commands import FileCommand, migrate_if_needed


class Command(FileCommand):
    help = "Fill an empty site from a file that backup made."

    def copy(self, file: Path) -> str:
        restore(file)
        migrate_if_needed()
        return f"Restored from {file}."
