"""The `laureate` command, installed in an environment that knows nothing of the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.conftest import require_program
from tests.laureate.ops.site import CHECKOUT, Site, plain_environment

pytestmark = pytest.mark.processes

PACKAGES = [
    "laureate",
    "announcing",
    "desk",
    "tournaments",
    "matchmaking",
    "ladder",
    "players",
    "core",
]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=plain_environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", f"--outdir={folder}", CHECKOUT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    git = [require_program("git"), f"--git-dir={folder / '.git'}", f"--work-tree={CHECKOUT}"]
    run("git", "init", cwd=folder)
    run(*git, "add", "--all", cwd=CHECKOUT)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy", cwd=CHECKOUT)
    return f"git+{folder.as_uri()}"


def install(source, folder):
    """Borrows this environment's libraries, so that the test needs no network."""
    venv.create(folder, symlinks=True)
    (libraries,) = folder.glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-index", "--no-build-isolation", "--no-compile"]
    run(folder / "bin/python", "-m", "pip", "install", *options, source, cwd=folder)
    return libraries


def files_in(folder):
    files = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {path for path in files if "__pycache__" not in path.parts}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_serves_the_site(tmp_path, source):
    (tmp_path / "source").mkdir()
    libraries = install(source(tmp_path / "source"), tmp_path / "venv")
    shutil.rmtree(tmp_path / "source")
    for package in PACKAGES:
        assert files_in(CHECKOUT / package) <= files_in(libraries / package)

    site = Site(tmp_path / "site", program=[tmp_path / "venv/bin/laureate"])
    site.command("create_ladder", "chess", "--preset=duel", "--title=Chess")
    with site.running():
        page = site.get("/ladders/chess/")
        assert "Chess" in page.text
        for address in re.findall(r'"(/static/[^"]+)"', page.text):
            assert site.get(address).ok
        assert site.get("/static/css/site.css").ok
