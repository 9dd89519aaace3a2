import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry
from tests.support.processes import ROOT
from tests.support.served import ledger

SOURCE = """
import os
from tests.support.desk_app import tools
print("noise")
os.system("echo more noise")
picture = [{"type": "image", "base64": "aGk=", "mime_type": "image/png"}]
tools.register({"name": "once", "max_calls": 1, "handler": lambda: print("noise") or picture})
tools.register({"name": "relay", "handler": lambda name, args: tools.call(name, args)})
@tools.tool
def hang_up():
    raise ConnectionResetError
"""


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "offered.py").write_text(SOURCE)

    def parameters(*words):
        arguments = ["-m", "agent_runtime", "mcp", "offered.py:tools", *words]
        return StdioServerParameters(
            command=sys.executable, args=arguments, env={"PYTHONPATH": str(ROOT)}, cwd=tmp_path
        )

    return parameters


def test_our_own_client_tells_a_doubt_from_a_refusal(launch):
    server = launch()
    conf = {"command": server.command, "args": server.args, "env": server.env, "cwd": str(server.cwd)}
    tools = ToolRegistry({name: {"class": "MCPTool", "conf": conf} for name in ("hang_up", "relay")})
    try:
        with pytest.raises(OutcomeUnknown):
            tools.call("hang_up")
        with pytest.raises(ToolError) as refusal:
            tools.call("relay", {"name": "wipe", "args": {}})
    finally:
        tools.close()

    assert not isinstance(refusal.value, OutcomeUnknown)


async def said(client, name, /, **args):
    result = await client.call_tool(name, args)
    return result.is_error, result.content[0].text


async def test_validation_fixed_arguments_roles_and_approval_all_hold(launch, tmp_path):
    async with Client(launch()) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert not {"wipe", "off"} & tools.keys()
        assert list(tools["pay"].input_schema["properties"]) == ["order", "amount"]

        assert await said(client, "pay", order="A", amount="5") == (False, "paid 5 for A")
        for name, args, words in [
            ("pay", {"amount": "many"}, "order: is required"),
            ("pay", {"order": "B", "account": "mine"}, "not yours to set"),
            ("pay", {"order": "B", "amount": 500}, "needs a person's approval"),
            ("wipe", {}, "needs the role admin"),
            ("off", {}, "switched off"),
            ("relay", {"name": "wipe", "args": {}}, "needs the role admin"),
            ("relay", {"name": "pay", "args": {"order": "B", "amount": 500}}, "needs a person's approval"),
            ("ask", {"question": "?"}, ""),
        ]:
            is_error, text = await said(client, name, **args)
            assert is_error and words in text, text
        assert (await client.call_tool("once", {})).content[0].mime_type == "image/png"
        assert "limit of 1" in (await said(client, "once"))[1]
        with pytest.raises(MCPError, match="Did you mean 'pay'"):
            await client.call_tool("pai", {})

    assert ledger(tmp_path) == [("A", 5)]


@pytest.mark.parametrize("protocol", ["auto", "legacy"])
async def test_a_client_that_can_ask_its_user_gets_an_approval_for_each_call(launch, tmp_path, protocol):
    asked = []
    answers = [("accept", {"approve": True}), ("decline", None), ("accept", {"approve": False})]

    async def ask(context, params):
        asked.append(params.message)
        action, content = answers.pop(0)
        return types.ElicitResult(action=action, content=content)

    async with Client(launch("--role", "admin"), elicitation_callback=ask, mode=protocol) as client:
        assert "wipe" in [tool.name for tool in (await client.list_tools()).tools]
        errors = [(await said(client, "pay", order="A", amount=500))[0] for _ in range(3)]

    assert (errors, ledger(tmp_path)) == ([False, True, True], [("A", 500)])
    assert '"amount": 500' in asked[0] and "hidden-account" not in asked[0]


@pytest.mark.parametrize("keys", [{"approval": {"count": 2}}, {"limits": [{"max": 1, "per": "1h"}]}])
async def test_a_tool_whose_terms_only_a_run_can_keep_is_refused(launch, tmp_path, keys):
    server = launch()
    with open(tmp_path / "offered.py", "a") as source:
        source.write(f"tools.register({{'name': 'bound', 'handler': lambda: open('ran', 'w').name, **{keys}}})")

    async def accepts(context, params):
        return types.ElicitResult(action="accept", content={"approve": True})

    async with Client(server, elicitation_callback=accepts) as client:
        result = await client.call_tool("bound", {})

    assert result.is_error and "only" in result.content[0].text.lower() and not (tmp_path / "ran").exists()
