"""`agent-runtime serve langgraph.json` in a real process, and LangGraph's own clients for it."""

import json
import uuid
from contextlib import contextmanager

from langgraph_sdk import get_client, get_sync_client

from tests.support import processes
from tests.support.served import TOKENS, Served, ledger

GRAPHS = ("shop", "reviewed", "ours", "steps", "made", "single")
PEOPLE = {
    f"{who}={role}": f"the-secret-of-{who.rpartition('/')[2]}-of-the-shop"
    for who, role in [(who, "operator") for who in ("ann", "bob", "cem", "acme/dee", "globex/eve")]
}
APPROVE = {"resume": {"decisions": [{"type": "approve"}]}}


def says(content, *calls):
    return {"messages": [{"role": "user", "content": content}, *calls]}


def asks_for(*calls):
    return says(json.dumps([{"name": name, "args": args} for name, args in calls]))


def unique():
    return uuid.uuid4().hex[:8]


def write_project(folder):
    graphs = {name: f"tests.support.served_graphs:{name}" for name in GRAPHS}
    (folder / ".env").write_text("SHOP_NAME=Café\n")
    (folder / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": graphs, "env": ".env"}))


class Project(Served):
    def __init__(self, folder, *words, **options):
        write_project(folder)
        super().__init__(folder, "langgraph.json", *words, tokens=TOKENS | PEOPLE, **options)
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def key(self, who):
        return TOKENS.get(who, f"the-secret-of-{who}-of-the-shop")

    def client(self, who="operator"):
        return get_sync_client(url=self.url, api_key=self.key(who), timeout=60)

    def async_client(self, who="operator"):
        return get_client(url=self.url, api_key=self.key(who), timeout=60)

    def made(self, order):
        return [entry[1:] for entry in ledger(self.folder, order)]

    @contextmanager
    def holding(self, name):
        """Gives a function that waits until something is held."""
        (self.folder / f"hold-{name}").touch()
        try:
            yield lambda: processes.wait_until((self.folder / f"held-{name}").exists)
        finally:
            (self.folder / f"hold-{name}").unlink()
