import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from laureate.ops.outages import UNUSABLE_FOLDER, exiting_on_outage

OBJECTS_BETWEEN_COLLECTIONS = 20_000  # At Python's 700, a long list is looked through many times.


def main() -> None:
    if sys.platform == "win32":  # It lacks fork, flock and process groups.
        sys.exit("Laureate needs Linux or macOS. On Windows, run it in WSL or in Docker.")
    if isinstance(sys.stdout, TextIOWrapper):  # Names may have letters that the locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Nothing here multiplies large matrices, and OpenBLAS would start a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["DJANGO_SETTINGS_MODULE"] = "laureate.settings"
    try:
        import_module("laureate.settings")
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(UNUSABLE_FOLDER % error)
    with exiting_on_outage():
        set_up_django()
        execute_from_command_line()


def set_up_django() -> None:
    """What is imported lives until the end, so collecting garbage among it only takes time."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
