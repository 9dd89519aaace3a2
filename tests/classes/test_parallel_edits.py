"""Changes to one file take turns."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from agent_runtime.registry import ToolError, ToolRegistry, toolkits
from agent_runtime.registry.toolkits import folder_lock
from tests.support import processes

FILLER = "an ordinary line of a plan\n" * 300
WAYS = [(".", "sub/plan.txt"), ("sub", "plan.txt"), (".", "link.txt"), (".", "alias/../sub/./plan.txt")]
STEPS = 40


def plan(state):
    return "".join(f"step {step}: {state}\n{FILLER}" for step in range(STEPS))


@pytest.fixture(autouse=True)
def _plan(_own_folder_and_environment):
    Path("sub").mkdir()
    Path("sub/plan.txt").write_text(plan("open"))
    Path("link.txt").symlink_to("sub/plan.txt")
    Path("alias").symlink_to("sub")


def finish_steps(folder, way, together=None):
    root, path = WAYS[way]
    files = ToolRegistry(toolkits.files(Path(folder, root)))
    if together:
        together.wait(30)
    for step in range(way, STEPS, len(WAYS)):
        files.call("edit_file", {"path": path, "old": f"step {step}: open", "new": f"step {step}: done"})


@pytest.mark.parametrize("has_flock", [True, False])
def test_edits_from_several_toolkits_and_spellings_all_stay(has_flock, monkeypatch):
    if not has_flock:
        monkeypatch.setitem(sys.modules, "fcntl", None)

    with ThreadPoolExecutor(len(WAYS)) as pool:
        list(pool.map(lambda way: finish_steps(".", way), range(len(WAYS))))

    assert Path("sub/plan.txt").read_text().count("done") == STEPS
    assert os.listdir("sub") == ["plan.txt"]


def test_edits_from_several_processes_all_stay(tmp_path):
    together = processes.context.Barrier(len(WAYS))

    workers = [processes.start(finish_steps, tmp_path, way, together) for way in range(len(WAYS))]

    assert [processes.finish(worker) for worker in workers] == [0] * len(WAYS)
    assert Path("sub/plan.txt").read_text().count("done") == STEPS


@pytest.mark.parametrize(
    ("tool", "args", "left"), [("write_file", {"content": "new"}, ["new"]), ("delete_file", {}, [])]
)
def test_an_edit_does_not_undo_a_write_or_a_delete(tool, args, left):
    files = ToolRegistry(toolkits.files("sub"))
    with ThreadPoolExecutor(2) as pool:
        for _ in range(20):
            Path("sub/plan.txt").write_text(plan("open"))
            edit = pool.submit(files.call, "edit_file", {"path": "plan.txt", "old": "step 0", "new": "first"})
            pool.submit(files.call, tool, {"path": "plan.txt", **args}).result()

            assert isinstance(edit.exception(), ToolError | None)
            assert [file.read_text()[:10] for file in Path("sub").iterdir()] == left


def test_a_folder_that_stays_locked_fails_the_call(monkeypatch):
    monkeypatch.setattr(folder_lock, "WAIT_SECONDS", 0.05)

    with folder_lock.locked(Path("sub")), pytest.raises(ToolError, match="Nothing was changed"):
        ToolRegistry(toolkits.files(".")).call("delete_file", {"path": "sub/plan.txt"})

    assert os.listdir("sub") == ["plan.txt"]
