import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.processes import ROOT


def test_an_installed_wheel_runs_the_demo_beside_a_users_own_modules_and_leaves_no_litter(tmp_path):
    source, site, home, temp = (tmp_path / name for name in ("source", "site", "home", "temp"))
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    )
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, source], check=True)
    home.mkdir()
    temp.mkdir()
    for name in ("registry.py", "checkpointers.py"):
        (home / name).write_text("raise SystemExit('the wrong module was imported')")
    path = os.pathsep.join(map(str, [site, home, sysconfig.get_path("purelib")]))

    # -S leaves out the hook of the editable install, so only the wheel's files can be imported.
    done = subprocess.run(
        [sys.executable, "-S", site / "bin" / "agent-runtime", "demo", "--json"],
        cwd=home,
        env=os.environ | {"PYTHONPATH": path, "TMPDIR": str(temp)},
        capture_output=True,
        text=True,
    )

    assert (done.returncode, done.stderr) == (0, "")
    facts = json.loads(done.stdout)
    assert (facts["status_after_kill"], facts["status"], facts["model"]) == ("crashed", "completed", "scripted")
    assert [payment["order"] for payment in facts["ledger"]] == ["A-1001", "A-1002", "A-1003"]
    assert (sorted(os.listdir(home)), os.listdir(temp)) == (["checkpointers.py", "registry.py"], [])
    assert _modules(site / "agent_runtime") == _modules(ROOT / "agent_runtime")


def _modules(package):
    walked = os.walk(package, followlinks=True)
    return {
        Path(folder, name).relative_to(package) for folder, _, names in walked for name in names if name.endswith(".py")
    }
