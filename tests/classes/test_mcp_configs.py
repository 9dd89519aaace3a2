import json
import sys
from pathlib import Path

import pytest

from agent_runtime import Agent
from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, toolkits
from agent_runtime.testing import ScriptedModel
from tests.classes.test_mcp import SCRIPT

PAY = {"name": "pay", "description": "Pay.", "inputSchema": {"type": "object"}}


def text(words):
    return {"type": "text", "text": words}


class Stub:
    """An MCP server that says what the official SDK would not let one say."""

    def __init__(self, web):
        self.url, self.requests = f"{web.url}/mcp", web.requests
        self.pages, self.result = {None: {"tools": [PAY, PAY | {"name": "wipe"}]}}, {"content": [text("paid")]}
        self.tokens, self.revoked, self.calls = [], set(), []
        web.answer = self._answer

    def _answer(self, request):
        if request.path == "/token":
            self.tokens.append(f"token-{len(self.tokens)}")
            return {"access_token": self.tokens[-1]}
        if request.method != "POST":
            return 405, b"", {}
        message, token = json.loads(request.body), request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token in self.revoked:
            return 401, b"", {}
        if "id" not in message:
            return 202, b"", {}
        about = {
            "protocolVersion": "2025-11-25",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "s", "version": "1"},
        }
        page = self.pages.get(message.get("params", {}).get("cursor"))
        result = {"initialize": about, "ping": {}, "tools/list": page, "tools/call": self.result}.get(message["method"])
        if message["method"] == "tools/call":
            self.calls.append((token, request.headers["Mcp-Session-Id"], message["params"]["arguments"]))
        said = {"error": {"code": -32601, "message": "No"}} if result is None else {"result": result}
        return 200, {"jsonrpc": "2.0", "id": message["id"], **said}, {"Mcp-Session-Id": f"session-of-{token}"}


@pytest.fixture
def stub(web):
    return Stub(web)


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content))
    return path


@pytest.mark.parametrize("load", [ToolRegistry, toolkits.mcp])
@pytest.mark.parametrize(
    "form",
    [
        '{"mcpServers": {"shop": {"type": "http", "url": "URL"}}, "preferences": {}}',
        '// Ours.\n{"inputs": [], "servers": {/* "old": {}, */ "shop": {"url": "URL", "gallery": true,},},}',
        '{"editor.tabSize": 2, "mcp": {"servers": {"shop": {"url": "URL"}}}}',
        '{"shop": {"type": "http", "url": "URL"}}',
        '{"mcpServers": {"shop": {"serverUrl": "URL", "alwaysAllow": ["pay"], "disabled": false, "env": {}}}}',
        '{"mcpServers": {"shop": {"url": "URL", "transport": {"type": "http"}, "tools": ["*"]}}}',
    ],
)
def test_each_clients_file_gives_its_tools(stub, load, form):
    assert list(load(write("mcp.json", form.replace("URL", stub.url)))) == ["pay", "wipe"]


@pytest.mark.parametrize(
    ("path", "timeout", "seconds"),
    [(".roo/mcp.json", 60, 60), (".mcp.json", 30_000, 30), (".gemini/settings.json", 900, 0.9)],
)
def test_a_timeout_and_disabled_tools_hold(stub, path, timeout, seconds):
    tools = ToolRegistry(
        write(path, {"mcpServers": {"a": {"url": stub.url, "timeout": timeout, "disabledTools": ["wipe"]}}})
    )

    assert {name: tools.describe(name)["timeout"] for name in tools} == {"pay": seconds}


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("${SET} ${env:SET} ${SET:-other}", "value value value"),
        ("${UNSET:-a b} ${EMPTY:-c} [${UNSET:-}] ${UNSET:-${SET}}", "a b c [] value"),
        ("${input:api-key} ${input:region}", "typed eu"),
        ("${workspaceFolderBasename}${/}x", "project/x"),
        ("Bearer $SET", "Bearer value"),
        ("${TRICKY} $5", "${SET} $5"),
    ],
)
def test_placeholders_are_filled(stub, monkeypatch, written, sent):
    for name, value in {"SET": "value", "EMPTY": "", "INPUT_API_KEY": "typed", "TRICKY": "${SET}"}.items():
        monkeypatch.setenv(name, value)
    config = {
        "inputs": [{"id": "region", "default": "eu"}],
        "servers": {"a": {"url": stub.url, "headers": {"X": written}}},
    }

    toolkits.mcp(write("project/.vscode/mcp.json", config))

    assert {request.headers["X"] for request in stub.requests} == {sent}


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("${env:UNSET}", "UNSET is not set"),
        ("${input:api-key}", "Set the environment variable INPUT_API_KEY"),
        ("${command:pick}", "cannot be filled here"),
        ("{{token}}", "cannot be filled here"),
        ("{{sessionvariables.token}}", "cannot be listed before there is a run"),
    ],
)
def test_a_placeholder_that_cannot_be_filled_is_never_sent(stub, written, said):
    with pytest.raises(DefinitionError, match=f"mcp.json, line 1: MCP server 'a'.*{said}"):
        toolkits.mcp(write("mcp.json", {"servers": {"a": {"url": stub.url, "headers": {"X": written}}}}))
    assert stub.requests == []


def test_a_server_is_started_in_the_workspace_with_its_env_file():
    write("project/server.py", Path(SCRIPT).read_text())
    write("project/.env", 'export SECRET="from the file"\n')
    server = {"command": f"{sys.executable} server.py", "envFile": "${workspaceFolder}/.env"}

    with_tools = ToolRegistry(write("project/.cursor/mcp.json", {"mcpServers": {"a": server}}))

    assert with_tools.call("secret") == "from the file"
    with_tools.close()


def test_oracles_tools_need_no_listing_and_each_token_has_its_own_session(stub):
    schema = {"type": "object", "properties": {"currency": {"type": "string"}}}
    allowed = [{"tool": PAY | {"inputSchema": schema}, "instruction": "", "argOverrides": {"currency": "EUR"}}]
    auth = {"authType": "BEARER_TOKEN", "token": "{{sessionvariables.token}}"}
    tool = {"name": "bank", "class": "MCPTool", "conf": {"endpoint": stub.url, "auth": auth, "allowedTools": allowed}}
    agent = Agent(ScriptedModel([{"name": "pay"}, "Paid."]), [tool])
    assert stub.requests == []

    for token in ("ann", "bob", "ann"):
        agent.run("Pay", variables={"token": token})

    assert stub.calls == [(token, f"session-of-{token}", {"currency": "EUR"}) for token in ("ann", "bob", "ann")]
    assert sum(b'"initialize"' in request.body for request in stub.requests) == 2


@pytest.mark.parametrize(
    "odd", [{"inputSchema": None}, {"inputSchema": {"type": "array"}}, {"name": 7}, {"annotations": 7}]
)
def test_one_broken_tool_costs_only_itself(stub, caplog, odd):
    lenient = {"name": "loose", "inputSchema": {}, "outputSchema": {"type": "nonsense"}}
    stub.pages[None] = {"tools": [PAY | {"name": "odd"} | odd, PAY, lenient]}

    assert list(toolkits.mcp(stub.url)) == ["pay", "loose"]
    assert "is left out" in caplog.text


@pytest.mark.parametrize(
    ("second", "names"),
    [({"tools": [PAY | {"name": "b"}]}, ["pay", "b"]), ({"tools": [PAY], "nextCursor": ""}, ["pay"]), (None, ["pay"])],
)
def test_an_empty_cursor_is_followed_once(stub, second, names):
    stub.pages = {None: {"tools": [PAY], "nextCursor": ""}, "": second}

    assert list(toolkits.mcp(stub.url)) == names


@pytest.mark.parametrize(
    ("content", "structured", "result"),
    [
        ([text("Found 1.")], {"id": 7}, 'Found 1.\n{"id": 7}'),
        ([text('{\n"id": 7}')], {"id": 7}, '{\n"id": 7}'),
        ([text("a"), text("2")], {"result": ["a", 2]}, "a\n2"),
        ([], {"id": 7}, {"id": 7}),
        (
            [{"type": "resource_link", "uri": "file:///q3", "name": "q3", "description": "Draft"}],
            None,
            "q3: file:///q3; Draft",
        ),
        ([{"type": "resource", "resource": {"uri": "file:///notes", "text": "Hi"}}], None, "file:///notes:\nHi"),
    ],
)
def test_nothing_of_a_result_is_dropped_or_said_twice(stub, content, structured, result):
    stub.result = {"content": content} | ({"structuredContent": structured} if structured else {})

    assert ToolRegistry(toolkits.mcp(stub.url)).call("pay") == result


def test_an_error_keeps_its_structured_content(stub):
    stub.result = {"content": [text("Refused.")], "structuredContent": {"code": "no_funds"}, "isError": True}

    with pytest.raises(ToolError, match="no_funds"):
        ToolRegistry(toolkits.mcp(stub.url)).call("pay")


def test_a_revoked_token_is_renewed_and_the_call_is_made_once(stub, web):
    auth = {"authType": "OAUTH", "clientId": "revoked", "clientSecret": "s", "issuerIdpEndpoint": f"{web.url}/token"}
    tools = ToolRegistry(toolkits.mcp({"url": stub.url, "auth": auth}))
    stub.revoked.update(stub.tokens)

    assert tools.call("pay") == "paid"
    assert [token for token, _, _ in stub.calls] == ["token-1"] == stub.tokens[1:]


@pytest.mark.parametrize("top", [{"mcp": {"excluded": ["old"]}}, {"mcp": {"allowed": ["bank"]}}])
def test_a_server_that_is_switched_off_at_the_top_is_not_started(stub, top):
    servers = {"bank": {"url": stub.url}, "old": {"command": "no-such-program"}}

    assert [name.rpartition("_")[2] for name in ToolRegistry(toolkits.mcp({"mcpServers": servers} | top))] == [
        "pay",
        "wipe",
    ]


def test_tools_that_are_excluded_at_the_top_are_not_offered_all_the_same(stub):
    with pytest.raises(DefinitionError, match="'excludeTools' is not read at the top"):
        toolkits.mcp({"mcpServers": {"bank": {"url": stub.url}}, "excludeTools": ["wipe"]})


@pytest.mark.parametrize("token", [None, ""])
def test_an_empty_token_is_never_sent(stub, token):
    auth = {"authType": "BEARER_TOKEN", "token": "{{sessionvariables.token}}"}
    conf = {"endpoint": stub.url, "auth": auth, "allowedTools": [{"tool": PAY}]}
    agent = Agent(
        ScriptedModel([{"name": "pay", "args": {}}, "No."]), [{"name": "b", "class": "MCPTool", "conf": conf}]
    )

    assert "is empty" in agent.run("Pay.", variables={"token": token}).calls[0].error
    assert stub.requests == []
