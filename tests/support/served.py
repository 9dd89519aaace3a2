"""`agent-runtime serve` in a real process, and a client for it."""

import json
import os
from urllib.parse import quote

import httpx

from agent_runtime import Runs
from tests.support import processes
from tests.support.cli import Cli

ROLES = ("observer", "operator", "developer", "admin")
TOKENS = {role: f"the-secret-of-the-{role}" for role in ROLES}


def call(name, **args):
    return {"name": name, "args": args}


def steps(*calls):
    return json.dumps(calls)


def write_app(folder, **options):
    (folder / "app.py").write_text(f"from tests.support.desk_app import make\n\nagent = make(**{options!r})\n")


def ledger(folder, order=None):
    lines = (folder / "ledger").read_text().splitlines() if (folder / "ledger").exists() else []
    return [entry for entry in map(tuple, map(json.loads, lines)) if order in (None, entry[0])]


class Served:
    def __init__(self, folder, *words, db=None, tokens=TOKENS, port=0):
        if not (folder / "app.py").exists():
            write_app(folder)
        self.folder, self.db = folder, db or str(folder / "runs.db")
        self.runs = Runs(self.db)
        self.cli = Cli(folder, "serve-")
        self.cli.files[1].write_text("")
        self.process = self.cli.start(
            *("serve", *words, "--port", port, "--db", self.db, "--json"),
            AGENT_RUNTIME_TOKENS=",".join(f"{role}:{token}" for role, token in tokens.items()),
        )
        processes.wait_until(lambda: self.cli.files[1].read_text().endswith("\n") or not self.process.is_alive())
        self.printed = json.loads(self.cli.files[1].read_text())
        self.url = self.printed["url"]
        self.http = httpx.Client(base_url=f"{self.url}api", timeout=60, trust_env=False, verify=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.kill()
        self.process.join()
        self.runs.close()

    def signal(self, number):
        os.kill(self.process.pid, number)

    def log(self):
        return self.cli.files[2].read_text()

    def headers(self, role, more=None):
        return {"Authorization": f"Bearer {TOKENS[role]}", **(more or {})}

    def get(self, path, role="observer", **params):
        return self.http.get(path, params=params, headers=self.headers(role))

    def post(self, path, body=None, role="operator", key=None):
        headers = self.headers(role, key and {"Idempotency-Key": key})
        return self.http.post(path, json=body, headers=headers)

    def start(self, input, role="operator", **more):
        """The new run's thread id."""
        response = self.post("/runs", {"input": input, **more.pop("body", {}), **more}, role)
        assert response.status_code == 202, response.text
        return response.json()["thread_id"]

    def settled(self, thread_id):
        return self.runs.wait(thread_id, timeout=60)

    def decide(self, run, action, role="operator", **more):
        body = {"pending_id": run.pending[0].id, "action": action, **more}
        return self.post(f"/runs/{quote(run.thread_id, safe='')}/decisions", body, role)

    def events(self, thread_id, last=None):
        """Each event's data, as it comes."""
        headers = self.headers("observer", None if last is None else {"Last-Event-ID": str(last)})
        with self.http.stream("GET", f"/runs/{quote(thread_id, safe='')}/events", headers=headers) as response:
            response.raise_for_status()
            fields = {}
            for line in response.iter_lines():
                if line:
                    fields.update([line.split(": ", 1)])
                    continue
                if "data" in fields:
                    event = json.loads(fields["data"])
                    assert (fields["event"], fields.get("id", "None")) == (event["kind"], str(event.get("id")))
                    yield event
                fields = {}
