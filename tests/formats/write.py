"""`python -m tests.formats.write` writes the current format's databases. Those of a release are never rewritten."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.checkpointers.db import migrations
from agent_runtime.checkpointers.runs import owners
from agent_runtime.display import data
from tests.formats import app
from tests.support import processes
from tests.support.postgres import Postgres, binaries

FOLDER = Path(__file__).parent / str(migrations.FORMAT)


def fill(db, key, folder):
    """Ends by being killed in a call."""
    os.chdir(folder)
    owners._identity = lambda pid: "|1|"  # Nothing of this machine is kept.
    saver = open_checkpointer(db, encryption_key=key)
    agent = app.agent(saver)
    agent.run("completed", thread_id="completed", variables={"customer": "c1"}, request_id="r1")
    agent.run("Thanks.", thread_id="completed")
    agent.run("waiting", thread_id="waiting", role="admin")
    decided = agent.run("waiting", thread_id="decided")
    agent.runs.decide("decided", decided.pending[0].id, "approve", value={"order": "edited"}, by="night shift")
    agent.runs.fork("completed", at=2, thread_id="forked")
    agent.replay("completed", thread_id="replayed")
    agent.submit("queued", thread_id="queued")
    app.workflow(saver).run({"lines": []}, thread_id="workflow")
    saver.save({"step": 3})
    agent._lease_seconds = 0.1
    Path("die").touch()
    agent.run("crashed", thread_id="crashed")


def written(db, key):
    """All that a user can read of it."""
    with tempfile.TemporaryDirectory() as folder:
        assert processes.in_process(fill, db, key, folder) == -9
    with open_checkpointer(db, encryption_key=key) as saver:
        runs = app.agent(saver).runs
        runs.wait("crashed")
        return {run.thread_id: contents(run, runs) for run in runs.list()}


def contents(run, runs):
    return data.plain(
        {
            **{
                name: getattr(run, name) for name in ("name", "status", "role", "turn", "usage", "pending", "replay_of")
            },
            "times": [run.created_at, run.updated_at],
            "messages": [(message.id, message.type, message.text[:40], len(message.text)) for message in run.messages],
            "calls": [(call.id, call.args, call.status, repr(call.result)[:99], call.started_at) for call in run.calls],
            "decisions": run.decisions,
            "checkpoints": [point.id for point in run.checkpoints],
            "events": [event.kind for event in runs.events(run.thread_id)],
        }
    )


def main():
    if FOLDER.exists():
        sys.exit(f"{FOLDER} is there already. A change to what is stored needs a new format, and an upgrade to it.")
    FOLDER.mkdir()
    with Postgres() as server:
        for suffix, key in (("", None), ("-encrypted", app.KEY)):
            found = {f"sqlite{suffix}": written(FOLDER / f"sqlite{suffix}.db", key)}
            found[f"postgres{suffix}"] = written(url := server.new_database(), key)
            dump = subprocess.check_output([binaries() / "pg_dump", "--inserts", "--no-owner", url], text=True)
            (FOLDER / f"postgres{suffix}.sql").write_text(re.sub(r"(?m)^(--.*|\\.*|SET .*|)\n", "", dump))
            for name, runs in found.items():
                (FOLDER / f"{name}.json").write_text(json.dumps(runs) + "\n")


if __name__ == "__main__":
    main()
