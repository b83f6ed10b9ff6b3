"""Commands run as root, on a site that another user serves."""

import os
import pwd
import sys

import pytest

from tests.laureate.ops.servers import wait_until
from tests.laureate.ops.site import Site

pytestmark = [
    pytest.mark.processes,
    pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="not root on Linux"),
]


def test_all_that_root_makes_in_the_data_folder_is_its_owners(tmp_path):
    site, nobody = Site(tmp_path), pwd.getpwnam("nobody")
    site.data.mkdir(mode=0o700)
    os.chown(site.data, nobody.pw_uid, nobody.pw_gid)
    private = tmp_path / "root"
    private.mkdir(mode=0o700)
    (private / "games.csv").write_text("date,winner,loser\n2024-01-05,Ann,Bo\n")

    site.command("create_ladder", "duel", "--preset=duel")
    site.command("import_results", private / "games.csv", "--ladder=duel")
    site.command("backup", private / "backup")
    with site.running():
        wait_until((site.data / "broker" / "ratings").exists, "the clock has sent a message")

    made = list(site.data.rglob("*"))
    assert {"secret_key", "laureate.sqlite3", "locks", "static"} <= {path.name for path in made}
    owners = {(path.lstat().st_uid, path.lstat().st_gid) for path in made}
    assert owners == {(nobody.pw_uid, nobody.pw_gid)}
