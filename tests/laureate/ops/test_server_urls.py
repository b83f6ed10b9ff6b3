"""The URLs of the database, Redis and the mail server, read as their libraries will read them."""

import os
import ssl
import string
from unittest.mock import patch
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ImproperlyConfigured
from environ import Env
from hypothesis import example, given, strategies as st
from kombu import Connection

from laureate.ops import environment
from tests.laureate.ops.servers import Redis, free_port
from tests.laureate.ops.site import Site

ODD_PASSWORD = "12/a#b?c@d:e[f;g %h"
READERS = {
    "DATABASE_URL": environment.database_url,
    "REDIS_URL": environment.redis_url,
    "LAUREATE_EMAIL_URL": environment.email_url,
}


def read(name, url):
    with patch.dict(os.environ, {name: url}):
        return READERS[name]()


@given(st.text(string.punctuation.replace("%", "") + " a1", min_size=1), st.booleans())
@example(ODD_PASSWORD, False)
@example("p@ss/word", False)
@example("100%25", True)
def test_a_password_arrives_whole_whether_or_not_it_is_escaped(password, is_escaped):
    sign_in = f"ada@club:{quote(password, safe='') if is_escaped else password}"
    database = Env.db_url_config(read("DATABASE_URL", f"postgres://{sign_in}@db:5433/ladder"))
    found = [database[part] for part in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert found == ["ada@club", password, "db", 5433, "ladder"]
    redis = Connection(read("REDIS_URL", f"redis://{sign_in}@cache/2"))
    assert (redis.password, redis.hostname, redis.virtual_host) == (password, "cache", "2")
    mail = Env.email_url_config(read("LAUREATE_EMAIL_URL", f"smtp+tls://{sign_in}@mail:587"))
    found = [mail[f"EMAIL_{part}"] for part in ("HOST_USER", "HOST_PASSWORD", "HOST")]
    assert found == ["ada@club", password, "mail"]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "postgres:///ladder"),
        ("DATABASE_URL", "postgres://%2Fvar%2Frun%2Fpostgresql/ladder"),
        ("DATABASE_URL", "postgres://ada:pw@//cloudsql/project:region:one/ladder"),
        ("DATABASE_URL", "postgresql://ada:pw@one:5432,[::1]:65535/ladder?sslmode=require"),
        ("DATABASE_URL", "postgres://db:5432/ladder?user=ada@club&sslrootcert=/a@b/c"),
        ("DATABASE_URL", "sqlite:////srv/ada@club/ladder.sqlite3"),
        ("REDIS_URL", "redis://:pw@cache"),
        ("REDIS_URL", "rediss://cache:6380/0?ssl_ca_certs=/etc/ca.pem"),
        ("REDIS_URL", "redis+socket:///run/redis.sock?virtual_host=1"),
        ("LAUREATE_EMAIL_URL", "smtps://ada:pw@mail:587"),
        ("LAUREATE_EMAIL_URL", "consolemail://"),
        ("LAUREATE_EMAIL_URL", "filemail:////tmp/mail"),
    ],
)
def test_a_sound_url_stays_as_it_is(name, url):
    assert read(name, url) == url


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "postgres://ada:hunter2/ladder"),
        ("DATABASE_URL", "postgres://ada:hunter2@db:70000/ladder"),
        ("DATABASE_URL", "postgres://ada:hunter2@db"),
        ("REDIS_URL", "redis://:hunter2"),
        ("REDIS_URL", "redis://:hunter2@cache/first"),
        ("LAUREATE_EMAIL_URL", "ada:hunter2@mail"),
        ("LAUREATE_EMAIL_URL", "smtp://ada:hunter2"),
        ("LAUREATE_EMAIL_URL", "smtp://ada:hunter2é@mail"),
    ],
)
def test_a_broken_url_is_refused_by_name_without_its_password(name, url):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be") as refusal:
        read(name, url)
    assert "hunter2" not in str(refusal.value)


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return authority


@pytest.mark.processes
@pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
def test_smtps_speaks_tls_from_the_start(tmp_path, authority):
    passwords, recipients = [], []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):
            recipients.extend(envelope.rcpt_tos)
            return "250 OK"

    def note_password(server, session, envelope, mechanism, given):
        passwords.append(given.password.decode())
        return AuthResult(success=True)

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    options = {"ssl_context": context, "authenticator": note_password, "auth_require_tls": False}
    server = Controller(Inbox(), "127.0.0.1", free_port(), **options)
    url = f"smtps://ada:{ODD_PASSWORD}@127.0.0.1:{server.port}"
    site = Site(tmp_path, LAUREATE_EMAIL_URL=url, SSL_CERT_FILE=str(tmp_path / "ca.pem"))
    server.start()
    try:
        site.command("sendtestemail", "bo@example.org")
    finally:
        server.stop()
    assert (passwords, recipients) == ([ODD_PASSWORD], ["bo@example.org"])


@pytest.mark.processes
@pytest.mark.parametrize(
    ("host", "trusted_by", "answer"),
    [
        ("127.0.0.1", "system", "True"),
        ("127.0.0.1", "url", "True"),
        ("127.0.0.1", "nobody", "certificate verify failed"),
        ("other.example.org", "system", "IP address mismatch"),
        ("other.example.org", "url", "IP address mismatch"),
    ],
)
def test_rediss_takes_only_a_trusted_certificate_of_its_host(
    tmp_path, authority, host, trusted_by, answer
):
    own, ca, port = tmp_path / "redis.pem", tmp_path / "ca.pem", free_port()
    authority.issue_cert(host).private_key_and_cert_chain_pem.write_to_path(own)
    query = f"?ssl_ca_certs={ca}" if trusted_by == "url" else ""
    site = Site(tmp_path, REDIS_URL=f"rediss://ada:{ODD_PASSWORD}@127.0.0.1:{port}/0{query}")
    if trusted_by == "system":
        site.environment["SSL_CERT_FILE"] = str(ca)
    tls = ["--tls-port", str(port), "--tls-cert-file", own, "--tls-key-file", own]
    user = ["--user", "ada", "on", f">{ODD_PASSWORD}", "allcommands", "allkeys"]
    ping = "from laureate.celery import app; print(app.connection().channel().client.ping())"
    with Redis(*tls, "--tls-auth-clients", "no", *user):
        done = site.attempt("shell", "--no-imports", "--command", ping)
    assert answer in (done.stdout or done.stderr.splitlines()[-1])
