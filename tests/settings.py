"""The site's own settings, with a throwaway data folder and no worker."""

import atexit
import os
import shutil
import tempfile

os.environ["LAUREATE_DATA_DIR"] = tempfile.mkdtemp(prefix="laureate-tests-")
atexit.register(shutil.rmtree, os.environ["LAUREATE_DATA_DIR"], ignore_errors=True)
os.environ["LAUREATE_SECRET_KEY"] = "only for tests"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the `laureate` command has it.
# Playwright runs an event loop in the test's own thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from laureate.settings import *  # noqa: F403
from laureate.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock as they do for real.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "memory://", "memory"
REDIS_URL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PAGE_CACHE_BYTES = 0  # Builders write past the actions. The `page_cache` fixture turns it on.
WHITENOISE_AUTOREFRESH = True
# No test can reach the real services. The `discord` fixture gives a stand-in.
DISCORD_API_URL = SLACK_HOOKS_URL = DISCORD_BOT_TOKEN = DISCORD_PUBLIC_KEY = ""
