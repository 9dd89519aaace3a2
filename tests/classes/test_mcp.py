import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from agent_runtime import Agent
from agent_runtime.checkpointers.runs import owners
from agent_runtime.registry import DefinitionError, OutcomeUnknown, ToolError, ToolRegistry, toolkits
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.openai_server import call, calls
from tests.support.ports import free_port
from tests.support.processes import ROOT, wait_until

SCRIPT = str(ROOT / "tests" / "support" / "mcp_server.py")
STDIO = {"command": sys.executable, "args": [SCRIPT]}


def is_gone(pid):
    return owners.is_dead(f"{owners.this_process().rsplit('|', 2)[0]}|{pid}|")


def test_a_whole_server_is_a_toolkit_on_one_session(caplog, monkeypatch, server):
    monkeypatch.setenv("KEY", "hunter2")
    kit = toolkits.mcp({"mcpServers": {"local": STDIO | {"env": {"SECRET": "${KEY}"}}}})
    tools = ToolRegistry(kit)

    assert (list(tools), kit.guidelines) == (
        ["pid", "echo", "fail", "picture", "die", "secret", "stall"],
        "Speak softly.",
    )
    assert "'broken'" in caplog.text
    assert [tools.describe(name)["on_crash"] for name in ("pid", "echo", "die")] == ["retry", "retry", "ask"]
    assert (tools.call("pid"), tools.call("secret")) == (tools.call("pid"), "hunter2")
    assert tools.call("picture")[1] == {"type": "image", "base64": "aGk=", "mime_type": "image/png"}
    with pytest.raises(ToolError, match=r"^fail$"):
        tools.call("fail")
    server.script = [calls(call("picture", "{}")), "ok"]
    Agent(server.model(), tools).run("Go")
    assert (
        server.requests[1]["messages"][-1]["content"] == "picture\n[image/png left out: this model cannot be sent it]"
    )


async def test_it_reconnects_after_the_server_dies_and_leaves_no_child_behind():
    tools = ToolRegistry(toolkits.mcp(STDIO))  # Under a running loop, as in a notebook.
    os.kill(first := int(tools.call("pid")), signal.SIGKILL)
    wait_until(lambda: is_gone(first))

    assert tools.call("secret") == "None"  # It died while idle, so nothing is in doubt.
    run = await Agent(ScriptedModel([{"name": "die"}]), tools).arun("Go")
    assert [pending.kind for pending in run.pending] == ["in_doubt"]

    last = int(await tools.as_tools()[0].ainvoke({}))
    tools.close()
    assert is_gone(last)


def _starts_a_server_and_ends(how):
    tools = ToolRegistry(toolkits.mcp(STDIO))
    Path("pid").write_text(tools.call("pid"))
    how()


def test_a_killed_program_leaves_no_server_behind():
    assert processes.in_process(_starts_a_server_and_ends, processes.die) == -9

    assert wait_until(lambda: is_gone(Path("pid").read_text()))


def test_a_program_that_ends_leaves_no_server_behind():
    Path("mcp.json").write_text(json.dumps({"mcpServers": {"a": STDIO}}))

    assert is_gone(int(processes.cli("tools", "call", "mcp.json", "pid").stdout))


def test_files_name_servers_single_tools_and_allowed_tools(tmp_path):
    allowed = [{"name": "echo", "instruction": "Briefly.", "argOverrides": {"loud": True}}]
    Path("mcp.json").write_text(
        json.dumps({"mcpServers": {"a": STDIO, "b": STDIO, "off": {"command": "x", "disabled": True}}})
    )
    tools = ToolRegistry("mcp.json")
    tools.register({"name": "say", "class": "MCPTool", "conf": STDIO | {"tool": "echo"}})
    tools.register({"name": "remote", "class": "MCPTool", "approval": True, "conf": STDIO | {"allowedTools": allowed}})

    assert {"a_pid", "b_pid", "say", "echo"} <= set(tools) and "pid" not in tools
    assert (tools.call("say", {"text": "hi"}), tools.call("echo")) == ("{'text': 'hi'}", "{'loud': True}")
    assert (tools.describe("echo")["description"], tools.describe("echo")["approval"]) == (
        "Say it back.\n\nBriefly.",
        True,
    )
    with pytest.raises(DefinitionError, match="Did you mean 'echo'"):
        tools.register({"name": "ecko", "class": "MCPTool", "conf": STDIO})


def test_guards_beside_the_servers_hold_or_are_refused():
    servers = {"mcpServers": {"a": STDIO}, "globalShortcut": ""}
    tools = ToolRegistry([servers | {"exclude": ["die"], "approval": True}])

    assert ("die" in tools, tools.describe("pid")["approval"]) == (False, True)
    for entry in (servers | {"aproval": True}, {"mcpServers": {"a": STDIO | {"allowedTools": None}}}):
        with pytest.raises(DefinitionError, match=r"approval|must be a list"):
            ToolRegistry([entry])
    with pytest.raises(DefinitionError, match="not a setting of a server"):
        toolkits.mcp(servers | {"approval": True})


def test_over_http_it_sends_its_credentials_and_outlives_a_restart():
    port = free_port()

    def serve():
        def is_up():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        started.append(subprocess.Popen([sys.executable, SCRIPT, str(port)]))
        wait_until(is_up)

    started = []
    try:
        serve()
        auth = {"authType": "BEARER_TOKEN", "token": "t0k"}
        tools = ToolRegistry(
            toolkits.mcp({"endpoint": f"http://127.0.0.1:{port}/mcp", "transport": "streamable_http", "auth": auth})
        )
        assert tools.call("secret") == "Bearer t0k"
        with pytest.raises(OutcomeUnknown):
            tools.call("die")
        with pytest.raises(ToolError, match="could not be reached"):
            tools.call("pid")
        serve()
        assert tools.call("pid") == str(started[1].pid)
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"command": "no-such-program"}, "could not be started"),
        ({"command": sys.executable, "args": ["-c", "raise SystemExit('needs a key')"]}, "needs a key"),
        (
            {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"], "connect_timeout": 0.2},
            "no answer in 0.2 s",
        ),
        ({"command": "x", "arg": []}, "Did you mean 'args'"),
        ({"url": "http://127.0.0.1/sse", "type": "sse"}, "transport 'sse'"),
        ({}, "'command'"),
    ],
)
def test_a_server_that_is_wrong_is_named_with_its_cause(settings, said):
    with pytest.raises(DefinitionError, match=f"MCP server 'mcp'.*{said}"):
        toolkits.mcp(settings)
