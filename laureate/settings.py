"""Settings, all taken from the environment. docs/running.md lists the variables."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.http.request import split_domain_port

from laureate.ops import environment
from laureate.ops.logs import WithoutRepeats, without_addresses
from laureate.ops.ownership import make_files_as_owner_of

django_stubs_ext.monkeypatch()
env = environ.Env()

# A wheel carries templates and static files inside the package, a checkout beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.str("LAUREATE_DATA_DIR", "~/.local/share/laureate")).expanduser().resolve()
make_files_as_owner_of(DATA_DIR)
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

# The demo shares nothing with the real site.
DEMO = env.bool("LAUREATE_DEMO", False)
if DEMO:
    DATA_DIR /= "demo"
    DATA_DIR.mkdir(mode=0o700, exist_ok=True)
DATABASE_URL = "" if DEMO else environment.database_url()
REDIS_URL = "" if DEMO else environment.redis_url()
WEB_PROCESSES = environment.count("LAUREATE_WEB_PROCESSES", 2)
WORKER_PROCESSES = environment.count("LAUREATE_WORKER_PROCESSES", 2)

DEBUG = env.bool("LAUREATE_DEBUG", False)
CHOSEN_SECRET_KEY = env.str("LAUREATE_SECRET_KEY", "")
SECRET_KEY = CHOSEN_SECRET_KEY or environment.stored_key(DATA_DIR / "secret_key")

# The site's address

PUBLIC_URL = environment.public_url()
LOCAL_URL = "http://127.0.0.1:8000"  # Stands in for it in mail. `up` puts in its own port.
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
IS_HTTPS = PUBLIC_URL.startswith("https:")  # And so behind a proxy, for `up` speaks plain HTTP.
if IS_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # These two ask to force HTTPS on other hosts of the club's domain, which are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Rate limits believe only as much of X-Forwarded-For as these proxies wrote.
PROXIES = environment.count("LAUREATE_PROXIES", 1 if IS_HTTPS else 0, least=0)
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES

INSTALLED_APPS = [
    "laureate",
    "laureate.api",
    "laureate.web",
    "announcing",
    "desk",
    "tournaments",
    "matchmaking",
    "ladder",
    "players",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "corsheaders",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "laureate.ops.health.health_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "laureate.web.pages.caching.page_cache_middleware",
    "laureate.ops.compression.compression_middleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "laureate.web.middleware.club_middleware",
    "laureate.web.languages.language_middleware",
    "laureate.web.turning_away.turning_away_middleware",
    "laureate.web.middleware.MembersOnlyMiddleware",
]

ROOT_URLCONF = "laureate.urls"
WSGI_APPLICATION = "laureate.wsgi.application"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "laureate.web.middleware.club_context",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "laureate.web.templatetags.remembering",
                "laureate.web.templatetags.fragments",
            ],
        },
    }
]
PAGE_CACHE_BYTES = 0 if DEBUG else 8_000_000  # In each web process.
FORM_RENDERER = "laureate.web.forms.FormRenderer"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # A form has several fields for each of hundreds of rows.
STATIC_URL = "/static/"  # `up` adds the version of the files.
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_STATIC_PREFIX = STATIC_URL
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        # Plotly styles its graphs inline.
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
LANGUAGE_CODE = "en-gb"  # For commands and files. Pages take their reader's, or the club's.
LANGUAGES = [
    ("de", "Deutsch"),
    ("en-gb", "English"),
    ("nl", "Nederlands"),
    ("nb", "Norsk bokmål"),
    ("pt-br", "Português"),
    ("ru", "Русский"),
]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = "UTC"  # Only until the club's own zone is activated.

# Database

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "laureate.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    environment.private_database(Path(DATABASES["default"]["NAME"]))
    DATABASES["default"]["ENGINE"] = "core.sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-16384",
    }
else:
    DATABASES["default"]["ENGINE"] = "core.postgresql"
    options = DATABASES["default"].setdefault("OPTIONS", {})
    options.setdefault("connect_timeout", 5)
    options.setdefault("keepalives_idle", 60)  # Or a firewall may forget a spare thread's.
BACKUP_DAYS = environment.count("LAUREATE_BACKUP_DAYS", 7, least=0)
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
# Sign-in rate limits need a cache that processes share, and that is there when Redis is not.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "KEY_FUNCTION": "laureate.ops.cache.disguised_key",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# Accounts

AUTH_USER_MODEL = "players.Account"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "me"
SESSION_ENGINE = "players.sessions"
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",
    "allauth.account.auth_backends.AuthenticationBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
ACCOUNT_ADAPTER = "laureate.web.members.adapter.ClubAdapter"
ACCOUNT_FORMS = {
    "add_email": "laureate.web.members.adapter.NewAddressForm",
    "login": "laureate.web.members.adapter.SignInForm",
    "request_login_code": "laureate.web.members.adapter.RequestCodeForm",
    "reset_password_from_key": "laureate.web.members.adapter.NewPasswordForm",
    "signup": "laureate.web.members.adapter.SignUpForm",
}
ACCOUNT_SIGNUP_FORM_CLASS = "laureate.web.members.forms.OwnNameForm"
ACCOUNT_USERNAME_VALIDATORS = "laureate.web.members.adapter.USERNAME_VALIDATORS"
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_PREVENT_ENUMERATION = True  # "strict" would let two accounts have one address.
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 10 * 60

# Signing in with an outside account. A provider that is not set up is not imported.

SOCIALACCOUNT_PROVIDERS = environment.sign_in_providers()
SOCIALACCOUNT_ADAPTER = "laureate.web.members.outside_adapter.OutsideAdapter"
SOCIALACCOUNT_FORMS = {"signup": "laureate.web.members.outside_adapter.OutsideSignUpForm"}
SOCIALACCOUNT_AUTO_SIGNUP = False  # A newcomer chooses the name to play under.
INSTALLED_APPS += [f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS]

# Mail

EMAIL_URL = environment.email_url()
vars().update(env.email_url_config(EMAIL_URL or "dummymail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("LAUREATE_EMAIL_FROM", "laureate@localhost")
ACCOUNT_LOGIN_BY_CODE_ENABLED = bool(EMAIL_URL)
if not EMAIL_URL:  # An address would be of no use, so nobody is asked for one.
    ACCOUNT_SIGNUP_FIELDS.remove("email")
    ACCOUNT_LOGIN_METHODS.remove("email")
    ACCOUNT_EMAIL_VERIFICATION = "none"
    ACCOUNT_REAUTHENTICATION_METHODS = ["password"]

# Discord and Slack

DISCORD_BOT_TOKEN = "" if DEMO else environment.discord_bot_token()
DISCORD_PUBLIC_KEY = "" if DEMO else environment.discord_public_key()
# A pasted webhook address gives only its path, so the site connects to no other host than these.
DISCORD_API_URL = env.str("LAUREATE_DISCORD_API_URL", "https://discord.com/api/v10")
SLACK_HOOKS_URL = env.str("LAUREATE_SLACK_HOOKS_URL", "https://hooks.slack.com")

# API

# Requests a minute. 0 lifts the limit.
API_PUBLIC_RATE = environment.count("LAUREATE_API_PUBLIC_RATE", 6000, least=0)
API_KEY_RATE = environment.count("LAUREATE_API_KEY_RATE", 30_000, least=0)
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "laureate.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "laureate.api.errors.error_response",
    "NUM_PROXIES": PROXIES,
    "UNAUTHENTICATED_USER": None,
}
# Scripts on other sites may read. They can send no cookie or key, so a closed site stays closed.
CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET"]
CORS_ALLOW_HEADERS = ["If-None-Match"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After"]
SPECTACULAR_SETTINGS = {
    "TITLE": "Laureate",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay beside their fields, where readers look for them.
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}
# The outbox may not import the API, whose change feed it sends.
WEBHOOK_BODY = "laureate.api.resources.changes.rendered_entry"

# Celery

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
CELERY_BROKER_URL = REDIS_URL or "localhost"
if REDIS_URL:
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 1,
        "socket_timeout": 2,
        "max_retries": 0,  # Or a request would spend six seconds on a Redis that is away.
        # Sites that share a Redis, such as a restored copy, must not take each other's messages.
        "global_keyprefix": f"laureate:{DATABASES['default']['NAME']}:",
    }
    if REDIS_URL.startswith("rediss:"):  # Left to itself, Celery would take any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
else:
    CELERY_BROKER_TRANSPORT = "laureate.ops.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "broker")}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Each queue has processes of its own, at most this many, so that long work holds up no other kind.
QUEUE_PROCESSES = {"ratings": WORKER_PROCESSES, "jobs": WORKER_PROCESSES, "sweeps": 4}
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {
    queue: {"exchange": queue, "routing_key": queue} for queue in QUEUE_PROCESSES
}
CELERY_TASK_DEFAULT_QUEUE = "sweeps"
CELERY_TASK_ROUTES = {
    "ladder.tasks.replay": {"queue": "ratings"},
    "ladder.tasks.replay_all": {"queue": "ratings"},
    "ladder.tasks.run": {"queue": "jobs"},
}
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # Or Celery warns.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BEAT_SCHEDULE = {
    "ladders": {"task": "ladder.tasks.sweep", "schedule": 3, "options": {"expires": 3}},
    "tidy": {
        "task": "laureate.tasks.tidy",
        "schedule": 3600,
        "last_run_at": datetime.fromtimestamp(0, UTC),  # So that it also runs at every start.
    },
    "backups": {
        "task": "laureate.tasks.back_up_daily",
        "schedule": 3600,
        "last_run_at": datetime.fromtimestamp(0, UTC),
    },
    "scrub": {"task": "laureate.tasks.scrub", "schedule": 10, "options": {"expires": 10}},
    "honours": {"task": "desk.tasks.sweep_honours", "schedule": 3, "options": {"expires": 3}},
    "outbox": {"task": "announcing.tasks.sweep", "schedule": 1, "options": {"expires": 3}},
    "news": {"task": "announcing.tasks.sweep_news", "schedule": 3, "options": {"expires": 3}},
    "deliveries": {"task": "announcing.tasks.tidy", "schedule": 3600},
    "imports": {"task": "desk.tasks.sweep", "schedule": 10, "options": {"expires": 10}},
    "matches": {"task": "matchmaking.tasks.sweep", "schedule": 5, "options": {"expires": 5}},
}
if DISCORD_BOT_TOKEN and DISCORD_PUBLIC_KEY:
    CELERY_BEAT_SCHEDULE["discord"] = {
        "task": "laureate.tasks.register_discord_commands",
        "schedule": 60,
        "last_run_at": datetime.fromtimestamp(0, UTC),
        "options": {"expires": 60, "queue": "jobs"},
    }

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "filters": [without_addresses, WithoutRepeats()],
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "httpx": {"level": "WARNING"},  # Below that it logs addresses, which may be secret.
        "django.request": {"level": "ERROR"},
        **{
            name: {"level": environment.log_level()}
            for name in ("laureate", "announcing", "desk", "ladder", "core")
        },
    },
}
