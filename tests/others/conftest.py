import os
import shutil
import subprocess

import pytest

from tests.conftest import need
from tests.support.processes import ROOT

pytest.register_assert_rewrite("tests.others.program")

from tests.others.program import Program  # noqa: E402


@pytest.fixture(scope="session")
def driver():
    python = need(shutil.which("python", path=ROOT / ".venv/others/bin"), ".venv/others (run make test)")
    command = [python, "-m", "tests.others.programs.driver"]
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}  # No key, and nothing that turns tracing on.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        yield process


@pytest.fixture
def program(driver):
    return lambda name, mode="sync", db="runs.db": Program(driver, name, db, mode)
