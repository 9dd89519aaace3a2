"""The tutorial and the how-to guides, followed as a reader would: their own programs, and their own commands."""

import json
import os
import re
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from agent_runtime import Runs
from tests.conftest import need
from tests.project.test_docs import examples
from tests.support import openai_server
from tests.support.cli import Cli
from tests.support.processes import ROOT, wait_until
from tests.support.served import Served

GUIDES = ROOT / "docs/how-to"


def commands(page):
    lines = "".join(examples(page, "sh")).splitlines()
    return [shlex.split(line) for line in lines if re.match(r"(\w+=\w+ )?agent-runtime ", line)]


@contextmanager
def running(folder, label, *words, **variables):
    cli = Cli(folder, label)
    for file in cli.files:
        file.write_text("")
    process = cli.start(*words, **variables)
    try:
        yield lambda: cli.files[1].read_text() + cli.files[2].read_text()
    finally:
        process.kill()
        process.join()


def test_the_tutorial_pays_each_order_once(server, monkeypatch, tmp_path):
    page, cli = ROOT / "docs/tutorial.md", Cli(tmp_path)
    app, with_reconcile, with_approval = examples(page, "py")
    typed = iter(commands(page))
    for order in ("7", "8", "9", "10"):
        asked = openai_server.call("refund", json.dumps({"order": order}))
        server.script += [openai_server.calls(asked), openai_server.Reply(f"Refunded {order}.")]
    for name, value in {"MODEL": "openai:stand-in", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none"}.items():
        monkeypatch.setenv(name, value)

    def enter(pending_id=None):
        return cli(*[pending_id if word == "ID" else word for word in next(typed)[1:]])

    def enter_and_kill():
        with running(tmp_path, "slow-", *next(typed)[2:], SLOW_BANK="1") as printed:
            os.kill(int(wait_until(lambda: re.search(r"kill -9 (\d+)\n", printed()))[1]), signal.SIGKILL)

    def write(*additions):
        Path("app.py").write_text(app.replace("agent = ", "".join(additions) + "agent = "))

    write()
    assert (enter().out, "refund" in enter().out) == ("Refunded 7.\n", True)

    enter_and_kill()
    assert "crashed" in enter().out
    said = enter().err
    pending_id, key = re.search(r"decide second (\w+)", said)[1], re.search(r"key is (\w+)", said)[1]
    (shown,) = examples(page, "text")
    assert shown.replace("bc654c5d84b27685", pending_id).replace("e3c0db2c...", f"{key}.") in said
    assert (enter(pending_id).code, enter().out) == (0, "Refunded 8.\n")

    write(with_reconcile)
    enter_and_kill()
    assert enter().out == "Refunded 9.\n"

    write(with_reconcile, with_approval)
    assert enter().code == 3
    with Served(tmp_path, *next(typed)[2:], db=".agent_runtime/runs.db") as served:
        decision = {"pending_id": served.runs.get("fourth").pending[0].id, "action": "approve"}
        served.post("/runs/fourth/decisions", decision).raise_for_status()
        assert served.runs.wait("fourth", timeout=30).output == "Refunded 10."

    assert [line.split()[-1] for line in Path("ledger.txt").read_text().splitlines()] == ["7", "8", "9", "10"]
    assert list(typed) == []


def test_the_slack_guide_tells_the_channel(web, monkeypatch, tmp_path):
    def slack(request):
        """An incoming webhook takes a JSON object with a text, and here is over its rate limit at first."""
        if len(web.requests) == 1:
            return 429, b"rate_limited", {"Retry-After": "1"}
        if request.headers["Content-Type"] != "application/json" or not json.loads(request.body).get("text"):
            return 400, b"no_text", {}
        return 200, b"ok", {}

    web.answer = slack
    monkeypatch.setenv("SLACK_WEBHOOK_URL", f"{web.url}/services/T0/B0/TOKEN")
    monkeypatch.setenv("AGENT_RUNTIME_CONSOLE_URL", "https://agents.example")
    Path("app.py").write_text(examples(GUIDES / "slack-approvals.md", "py")[0])

    with Served(tmp_path, "app.py") as served:
        Cli(tmp_path)("submit", "app.py", "Refund order 7", "--thread", "<!channel>")
        wait_until(lambda: web.requests and not served.runs.notices())

    link = "https://agents.example/#run?thread=%3C%21channel%3E"
    message = f"desk: &lt;!channel&gt; needs a person. refund <{link}|Open the run>"
    assert [json.loads(request.body)["text"] for request in web.requests] == [message, message]


def test_the_crash_guides_test_passes_once_its_mistake_is_mended():
    page = GUIDES / "testing-for-crashes.md"
    app = re.sub(r"record(\(.*\))  # The mistake.", r"mail.invoke\1", examples(page)[0])
    Path("app.py").write_text(app + '\nmail = tool("mail", description="Mail a customer.")(record)\n')
    Path("test_app.py").write_text(examples(page, "py")[0])

    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_app.py"], capture_output=True, text=True)

    assert "1 passed" in done.stdout, done.stdout


def test_the_deepagents_lines_hold_a_sub_agents_payment_for_approval():
    python = need(shutil.which("python", path=ROOT / ".venv/others/bin"), ".venv/others (run make test)")
    before = """
from langchain_core.tools import tool
from agent_runtime.testing import ScriptedModel

pay = tool("pay", description="Pay an order.")(lambda order: "paid")
hand_over = {"name": "task", "args": {"description": "Pay order 7", "subagent_type": "cashier"}}
model = ScriptedModel(lambda said: hand_over if said[-1].text == "Go" else {"name": "pay", "args": {"order": "7"}})
"""
    after = 'print(graph.invoke({"messages": ["Go"]})["__interrupt__"][0].value["action_requests"][0]["name"])'
    program = before + examples(GUIDES / "existing-langgraph-app.md", "py")[0] + after

    done = subprocess.run([python, "-c", program], capture_output=True, text=True, env={"PYTHONPATH": str(ROOT)})

    assert (done.stderr, done.stdout) == ("", "pay\n")


def test_the_production_guides_commands_run_a_refund_on_encrypted_postgres(postgres_url, monkeypatch, tmp_path):
    page, cli, token = GUIDES / "going-to-production.md", Cli(tmp_path), secrets.token_urlsafe(32)
    Path("app.py").write_text(examples(page, "py")[0])
    monkeypatch.setenv("AGENT_RUNTIME_DB", postgres_url)
    monkeypatch.setenv("AGENT_RUNTIME_ENCRYPTION_KEY", secrets.token_urlsafe(32))
    monkeypatch.setenv("AGENT_RUNTIME_TOKENS", f"shop=operator:{token}")
    worker, serve, submit, check, prune = (words[1:] for words in commands(page))

    with running(tmp_path, "worker-", *worker), running(tmp_path, "serve-", *serve, "--port", 0) as printed:
        url = wait_until(lambda: re.search(r"http://127.0.0.1:\d+", printed()))[0]
        assert cli(*submit).out == "Order 7 is refunded.\n"
        metrics = httpx.get(f"{url}/metrics", headers={"Authorization": f"Bearer {token}"}, trust_env=False).text

    assert all(name in metrics for name in re.findall(r"`(agent_runtime_\w+)`", page.read_text()))
    assert (cli(*check).code, cli(*prune).code, len(Runs(postgres_url).list())) == (0, 0, 1)
