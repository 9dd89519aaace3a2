import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sqlalchemy import text

from agent_runtime import Runs
from tests.controls.programs import refunds
from tests.support import processes
from tests.support.databases import engine_for
from tests.support.ports import free_port


def test_in_a_pipe_the_answer_is_alone_on_standard_output(cli, db):
    done = cli("run", "app.py", "7", "--thread", "t", "--db", db)

    assert (done.code, done.out) == (0, "Done: refunded 7\n")
    assert '> refund {"order": "7"}' in done.err and "\x1b" not in done.err
    assert Runs(db).get("t").status == "completed"


def test_a_terminal_shows_progress_and_the_answer_once(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")

    shown = cli.on_a_terminal("run", "app.py", "7")

    assert "< refund completed -> refunded 7" in shown and "\x1b[32m" in shown
    assert shown.count("Done: refunded 7") == 1


def test_every_command_prints_json(cli):
    def printed(*words, code=0):
        done = cli(*words, "--json")
        assert done.code == code, done.err
        return json.loads(done.out)

    waiting = printed("run", "app:agent", "big", "--thread", "t", code=3)
    assert printed("cancel", "t")["status"] == "stopped"
    assert printed("resume", "app.py", "t", code=3)["pending"] == waiting["pending"]
    assert printed("decide", "t", waiting["pending"][0]["id"], "approve", "--by", "desk")["pending"] == []
    assert printed("resume", "app.py", "t")["output"] == "Done: refunded big"
    shown = printed("show", "t")
    assert (shown["calls"][0]["result"], shown["decisions"][0]["by"], len(shown["messages"])) == (
        "refunded big",
        "desk",
        4,
    )
    assert ([run["status"] for run in printed("runs")], printed("recover", "app.py")) == (["completed"], [])
    assert "no run" in printed("show", "typo", code=2)["error"]


@pytest.mark.parametrize("thread", ["it's $(a) thread", "-t"])
def test_the_commands_that_show_prints_move_a_crashed_run_on(cli, thread):
    def follow(printed, word):
        line = next(line for line in printed.splitlines() if line.startswith("  agent-runtime") and word in line)
        return cli(*shlex.split(line)[1:])

    Path("die").touch()
    assert cli("run", "app.py", "7", f"--thread={thread}", "--db", "my runs.db").code == -9
    assert re.search(r"crashed +agent", cli("runs", "--status", "crashed", "--db", "my runs.db").out)
    assert cli("recover", "app.py", "--db", "my runs.db").code == 3

    shown = cli("show", "--db", "my runs.db", "--", thread).out
    assert 'In doubt: refund {"order": "7"}' in shown
    assert follow(shown, " resolve").code == 0

    assert (follow(shown, " resume").out, Path("ledger").read_text()) == ("Done: the result that you found\n", "7")


def test_chat_keeps_a_conversation_and_asks_inline(cli):
    typed = ["1", "", "big", "aprove", 'edit {"order": 5}', 'edit {"order": "2"}', "bigger", "n Too much.", "biggest"]

    done = cli("chat", "app.py", "--thread", "t", typed="\n".join(typed))

    assert done.out.startswith("Done: refunded 1\nDone: [A person changed") and "refunded 2" in done.out
    assert "Too much." in done.out and "Did you mean 'approve'" in done.err and "5 is not of type" in done.err
    assert (done.code, Path("ledger").read_text()) == (3, "12")
    assert cli("chat", "app.py", "--thread", "t", typed="y\n/exit\n").out == "Done: refunded biggest\n"


@pytest.mark.parametrize(
    ("number", "times", "code"), [(signal.SIGINT, 1, 130), (signal.SIGTERM, 1, 143), (signal.SIGINT, 2, 130)]
)
def test_a_signal_leaves_the_run_stopped_and_says_how_to_go_on(cli, number, times, code):
    Path("stall").touch()
    process = cli.start("run", "app.py", "7", "--thread", "t")
    processes.wait_until(Path("ledger").exists)
    for _ in range(times):
        os.kill(process.pid, number)
        time.sleep(0.5)
    if times == 1:
        Path("stall").unlink()

    done = cli.finish(process)

    assert (done.code, "Traceback" in done.err) == (code, False)
    assert "agent-runtime resume app.py t" in done.err
    assert [call.status for call in Runs().get("t").calls] == ["completed" if times == 1 else "in_doubt"]


def test_text_from_outside_cannot_command_the_terminal(cli):
    nasty = "\x1b]0;title\x07[bold red]x\u202e"

    printed = [cli("run", "app.py", nasty, "--thread", nasty), cli("show", nasty), cli("runs"), cli("show", nasty * 2)]

    for done in printed:
        assert "[bold red]x" in done.out + done.err
        assert not re.search("[\x1b\x07\u202e]", done.out + done.err)


def test_a_plain_graph_is_an_app_and_finds_the_checkpointer_among_its_globals(cli):
    Path("etl.py").write_text(
        "from typing import TypedDict\n"
        "from langgraph.graph import START, StateGraph\n"
        "class State(TypedDict):\n    n: int\n"
        "def double(state):\n    checkpointer.save(state)\n    return {'n': state['n'] * 2}\n"
        "graph = StateGraph(State).add_node(double).add_edge(START, 'double').compile(checkpointer=checkpointer)\n"
    )
    from agent_runtime.checkpointers import open_checkpointer

    assert json.loads(cli("run", "etl.py", '{"n": 2}', "--db", "etl.db").out) == {"n": 4}
    assert open_checkpointer("etl.db").load() == {"n": 2}
    assert "JSON object" in cli("run", "etl.py", "two").err


def test_db_wins_over_the_database_that_the_app_names(cli):
    Path("own.py").write_text(Path("app.py").read_text().replace('globals().get("checkpointer")', '"own.db"'))

    cli("run", "own.py", "7", "--db", "given.db")

    assert (len(Runs("given.db").list()), Path("own.db").exists()) == (1, False)


HEAD = "from agent_runtime import Agent\n"


@pytest.mark.parametrize(
    ("words", "source", "code", "said"),
    [
        (
            "run x.py hi",
            HEAD + "a = Agent('openai:m', {'pay': {'handler': dict, 'aproval': 1}})",
            2,
            "x.py, line 2: Tool 'pay': unknown key 'aproval'",
        ),
        ("run x.py hi", HEAD + "a = Agent('openai:m')", 2, "Set OPENAI_API_KEY"),
        ("run x.py hi", "\nif", 2, "x.py, line 2: SyntaxError"),
        ("run x.py hi", "a = 1", 2, "has no Agent"),
        ("run missing.py hi", "", 2, "no file missing.py"),
        ("run no.such:agent hi", "", 2, "no module no.such"),
        ("run app.py:agnt hi", "", 2, "It has: agent"),
        ("run app.py", "", 2, "Missing argument"),
        ("resume app.py typo", "", 2, "no run with thread id 'typo'"),
        ("runs --status done", "", 2, "not a status"),
        ("runs --db x.py", "# Not a database.\n" * 50, 1, "not a database"),
        ("decide t p answer --value yes", "", 2, "--value is not JSON"),
        ("rnu", "", 2, "No such command"),
    ],
)
def test_bad_input_gets_one_clear_line(cli, words, source, code, said):
    Path("x.py").write_text(source)

    done = cli(*words.split())

    assert (done.code, done.out, done.err.count("\n")) == (code, "", 1), done.err
    assert said in done.err


def test_what_cannot_be_reached_or_read_gets_one_clear_line(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "any")
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    Path("x.py").write_text(HEAD + "a = Agent('openai:m')")

    no_model = cli("run", "x.py", "hi", "--db", "runs.db")
    no_database = cli("run", "app.py", "hi", "--db", f"postgresql://me:hunter2@127.0.0.1:{free_port()}/runs")
    with engine_for("runs.db").begin() as connection:
        connection.execute(text("INSERT INTO agent_runtime_format VALUES (99)"))
    too_new = cli("runs", "--db", "runs.db")

    for done, said in [(no_model, "could not be reached"), (no_database, "server is up"), (too_new, "Upgrade")]:
        assert (done.code, done.err.count("\n"), said in done.err, "hunter2" in done.err) == (1, 1, True, False)


@pytest.mark.parametrize(
    ("words", "unwanted"), [("--help", "sqlalchemy|langchain|langgraph"), ("runs", "langchain|langgraph")]
)
def test_quick_commands_do_not_load_the_agent_stack(cli, words, unwanted):
    cli("run", "app.py", "7")

    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "agent_runtime", words], capture_output=True, text=True
    )

    assert done.returncode == 0
    assert not re.findall(rf"\| +(?:{unwanted})\S*", done.stderr)


def test_fork_prune_and_delete(cli):
    cli("run", "app.py", "7", "--thread", "t")
    cli("run", "app.py", "big", "--thread", "waits")
    (at,) = [line.split()[0] for line in cli("show", "t", "--checkpoints").out.splitlines() if line.endswith("tools")]

    assert "agent-runtime resume app.py t2" in cli("fork", "t", "--at", at, "--thread", "t2").out
    assert cli("resume", "app.py", "t2").code == 3
    assert cli("prune", "--older-than", "30 days").out.startswith("Nothing to prune")
    assert cli("prune", "--keep-last", "1").out.startswith("Removed 4 checkpoints from 1 thread: t\n")
    planned = cli("prune", "--older-than", "0s", "--dry-run").out
    assert planned == "Would delete 1 thread, with 1 checkpoint: t\nSpared 2 unfinished threads: waits, t2\n"
    assert json.loads(cli("prune", "--older-than", "0s", "--json").out)["threads"] == ["t"]
    assert cli("delete", "t2").out == "Deleted thread t2.\n"
    assert [run["thread_id"] for run in json.loads(cli("runs", "--json").out)] == ["waits"]
    wrong = [
        ("prune",),
        ("prune", "--older-than", "30"),
        ("prune", "--older-than", "6M"),
        ("delete", "t"),
        ("fork", "t"),
    ]
    assert [cli(*words).code for words in wrong] == [2] * 5


def test_import_says_what_it_copied_and_what_it_could_not(cli):
    for thread in ("a", "b"):
        cli("run", "app.py", "7", "--thread", thread, "--db", "laptop.db")
    cli("run", "app.py", "8", "--thread", "b")

    done = cli("import", "laptop.db")

    assert done.code == 1 and "Not copied: b. A thread with this id is already here" in done.err
    assert "Copied 1 thread" in done.out and "agent-runtime show a\n" in done.out
    assert json.loads(cli("import", "laptop.db", "--json").out)["skipped"] == ["a"]


def test_a_waiting_run_moves_to_another_database_and_to_workers(cli):
    cli("run", "app.py", "big", "--thread", "t", "--db", "old.db")
    assert "Unfinished here and in the source: t." in cli("import", "old.db").err
    cli("decide", "t", Runs().get("t").pending[0].id, "approve")
    assert "decided, and needs a resume" in cli("runs").out

    assert cli("submit", "app.py").code == 2
    assert (cli("submit", "app.py", "--thread", "t").out, Runs().get("t").status) == ("t\n", "queued")


def test_an_unset_variable_of_the_environment_is_named_before_any_call(cli):
    conf = {"url": "https://shop.example/refund", "headers": {"X-Key": "${UNSET_KEY}", "X-Path": "${PATH}"}}
    tool = {"name": "refund", "description": "Refund.", "class": "HTTPTool", "conf": conf}
    Path("tools.json").write_text(json.dumps([tool]))
    Path("keyed.py").write_text(
        "from agent_runtime import Agent, testing\nagent = Agent(testing.ScriptedModel(['Hello.']), 'tools.json')"
    )

    for words in (("tools", "validate", "tools.json"), ("run", "keyed.py", "Hi")):
        done = cli(*words)
        assert (done.code, done.err) == (0, "$UNSET_KEY is not set, so calls of refund will fail.\n")


def test_an_answer_in_chat_stays_text_unless_its_schema_or_its_person_says_otherwise(cli):
    Path("asks.py").write_text(
        "from langgraph.types import interrupt\n"
        "from agent_runtime import Agent\n"
        "from agent_runtime.testing import ScriptedModel\n"
        "def ask():\n"
        "    return [interrupt('Zip?'), interrupt('Count?'), interrupt('Sure?', response_schema={'type': 'boolean'})]\n"
        "agent = Agent(ScriptedModel([{'name': 'ask'}, lambda messages: messages[-1].text]), [ask])\n"
    )

    done = cli("chat", "asks.py", typed="Go\n71523e04\n/json 7\nmaybe\nno\n")

    assert (json.loads(done.out), "must be one of: Yes, No" in done.err) == (["71523e04", 7, False], True)


def test_a_suggested_command_names_the_file_that_began_the_run_or_says_that_it_cannot(cli):
    Path("shop").mkdir()
    Path("app.py").rename("shop/desk.py")
    cli("run", "shop/desk.py:agent", "big", "--thread", "t")

    assert "agent-runtime resume shop/desk.py:agent t" in cli("show", "t").out
    Path("shop/desk.py").unlink()
    assert "In place of app.py, name the file that has 'agent'." in cli("show", "t").out


def test_the_approval_that_show_suggests_is_for_the_arguments_that_it_showed(cli):
    Path("two.py").write_text(
        "from tests.controls.programs import shop\nagent = shop(checkpointer, [], approval={'count': 2})"
    )
    cli("run", "two.py", refunds(200), "--thread", "t")
    line = next(line for line in cli("show", "t").out.splitlines() if " approve" in line)
    pending_id = shlex.split(line)[3]
    cli("decide", "t", pending_id, "approve", "--value", '{"amount": 480, "customer": "c1"}', "--by", "editor")

    cli(*shlex.split(line)[1:], "--by", "reader")

    (pending,) = json.loads(cli("show", "t", "--json").out)["pending"]
    assert (pending["args"]["amount"], pending["approved_by"]) == (200, ["reader"])


def test_a_projects_graph_is_named_by_any_id_and_check_takes_them_all(cli):
    graphs = {"help-desk": "./app.py:agent", "other": "./other.py:graph"}
    Path("other.py").write_text("from tests.controls.programs import shop\ngraph = shop(None, [])")
    Path("langgraph.json").write_text(json.dumps({"graphs": graphs}))

    assert cli("run", "langgraph.json:help-desk", "big").code == 3
    assert cli("check", "langgraph.json").out.startswith("Checked 1 unfinished run")
    assert "names graphs, and no tools" in cli("tools", "list", "langgraph.json:other").err
