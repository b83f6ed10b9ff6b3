import re

import pytest

from tests.laureate.ops.site import Site

pytestmark = pytest.mark.processes

PUBLIC_URL = "https://ladder.example.org"
FROM_PROXY = {"Host": "ladder.example.org", "X-Forwarded-Proto": "https", "Origin": PUBLIC_URL}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"), LAUREATE_PUBLIC_URL=f"{PUBLIC_URL}/")
    with site.running("--only=web"):
        yield site


def guess_password(site, username, forwarded_for):
    token = "t" * 32
    return site.request(
        "POST",
        "/accounts/login/",
        headers=FROM_PROXY | {"X-Forwarded-For": forwarded_for, "Cookie": f"csrftoken={token}"},
        data={"csrfmiddlewaretoken": token, "login": username, "password": "wrong"},
    )


def is_held_back(response):
    return response.status_code == 429 or "Too many" in response.text


def test_the_deployment_checks_are_clean(site):
    assert "no issues" in site.command("check", "--deploy", "--fail-level=WARNING")


def test_the_first_link_leads_to_the_public_address(site):
    assert f"{PUBLIC_URL}/welcome/" in site.log


def test_pages_through_the_proxy_are_secure(site):
    page = site.get(re.search(r"/welcome/\S+", site.log)[0], headers=FROM_PROXY)
    assert page.status_code == 200
    assert "Secure" in page.headers["Set-Cookie"]
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_plain_http_is_sent_to_https(site):
    page = site.get("/players/", headers={"Host": "ladder.example.org"}, allow_redirects=False)
    assert page.headers["Location"] == f"{PUBLIC_URL}/players/"


def test_other_host_names_are_refused_but_for_health(site):
    headers = FROM_PROXY | {"Host": "other.example.org"}
    assert site.get("/", headers=headers).status_code == 400
    assert site.get("/health/", headers={"Host": "web"}).status_code == 200


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("address", ["/health/live/", "/health/live"])
def test_a_load_balancer_is_answered_over_plain_http_under_any_name(site, method, address):
    answer = site.request(method, address, headers={"Host": "10.0.0.7"}, allow_redirects=False)
    assert answer.status_code == 200


def test_rate_limits_follow_the_address_that_the_proxy_saw(site):
    guesses = (guess_password(site, f"u{n}", f"192.0.2.{n}, 198.51.100.1") for n in range(40))
    assert any(map(is_held_back, guesses))
    other_visitor = guess_password(site, "ada", "198.51.100.2")
    assert other_visitor.status_code == 200
    assert not is_held_back(other_visitor)
    keys = site.query("SELECT cache_key FROM cache")
    assert keys
    assert not any("198.51.100" in key for key in keys)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LAUREATE_PUBLIC_URL", "example.org/ladder"),
        ("LAUREATE_WEB_PROCESSES", "0"),
        ("DATABASE_URL", "mysql://ada:hunter2@localhost/ladder"),
    ],
)
def test_a_wrong_variable_is_named_in_one_line(tmp_path, name, value):
    (line,) = Site(tmp_path, **{name: value}).attempt("check").stderr.splitlines()
    assert line.startswith(f"{name} must be")
    assert "hunter2" not in line
