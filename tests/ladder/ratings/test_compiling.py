"""Numba's code is kept between processes, and the site does without Numba where it has to."""

import shutil
import subprocess
import sys

import pytest

from tests.builders import DATA, read_csv
from tests.laureate.ops.site import CHECKOUT, Site, plain_environment

pytestmark = pytest.mark.processes

LOOP = """
from ladder.formulas.steps import step

def add_step(totals):
    totals[0] += step()
"""
STEP = """
from ladder.formulas.compiling import compilable

@compilable
def step():
    return %d
"""
RUN = """
import pathlib, numpy
from ladder.formulas import compiling, loops

compiling.cache_folder = pathlib.Path("compiled").resolve()
compiling.choose(loops.add_step, 1, True)(totals := numpy.zeros(1, int))
print(totals[0], "kept" if compiling._compiled[loops.add_step].stats.cache_hits else "new")
"""


def test_compiled_code_is_used_again_unless_it_is_outdated_or_broken(tmp_path):
    formulas = tmp_path / "ladder/formulas"
    formulas.mkdir(parents=True)
    (tmp_path / "ladder/__init__.py").touch()
    shutil.copy(CHECKOUT / "ladder/formulas/compiling.py", formulas)
    (formulas / "loops.py").write_text(LOOP)

    def run_with_step(step):
        (formulas / "steps.py").write_text(STEP % step)
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, cwd=tmp_path, env=plain_environment(), text=True)

    assert run_with_step(1) == "1 new\n"
    assert run_with_step(1) == "1 kept\n"
    assert run_with_step(20) == "20 new\n"
    for file in tmp_path.glob("compiled/**/*.nb?"):
        file.write_bytes(b"")
    assert run_with_step(20) == "20 new\n"


WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = None  # So that importing it fails.

from ladder.formulas import compiling
from laureate.cli import main

compiling.LONG_REPLAY_SEATS = 0
main()
"""


def test_a_site_without_numba_rates_long_replays_alike(tmp_path):
    site = Site(tmp_path, program=[sys.executable, "-c", WITHOUT_NUMBA], PYTHONPATH=str(CHECKOUT))
    site.command("create_ladder", "word", "--preset=word", "--title=Word")
    site.command("import_results", "--ladder=word", DATA / "examples/word.csv")
    site.command("recalculate")
    stored = site.query("SELECT rating FROM ladder_standing")
    expected = [float(row["rating"]) for row in read_csv(DATA / "examples/word.expected.csv")]
    assert sorted(stored) == pytest.approx(sorted(expected), abs=0.001)
