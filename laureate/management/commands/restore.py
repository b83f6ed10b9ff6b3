from pathlib import Path

from announcing.upkeep import advice_after_restoring
from core.signals import site_restored
from laureate.ops.backups.copying import restore
from laureate.ops.commands import FileCommand, migrate_if_needed


class Command(FileCommand):
    help = "Fill an empty site from a file that backup made."

    def copy(self, file: Path) -> str:
        restore(file)
        migrate_if_needed()
        site_restored.send(None)
        return "\n".join([f"Restored from {file}.", *advice_after_restoring()])
