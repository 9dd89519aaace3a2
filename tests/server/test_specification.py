import shutil
import subprocess
from pathlib import Path

from agent_runtime.registry import ToolRegistry, toolkits
from tests.conftest import need
from tests.support.processes import ROOT
from tests.support.served import TOKENS, Served, call, steps

CONFIG = """
[dictionaries.threads]
values = ["done", "asking"]
[dictionaries.tools]
values = ["echo", "ask", "off"]
[parameters]
"path.thread_id" = {{ dictionary = "threads", probability = 0.7 }}
"path.name" = {{ dictionary = "tools", probability = 0.7 }}
[[operations]]
include-operation-id = "follow_run"  # The stream of a waiting run never ends.
parameters = {{ thread_id = "{finished}" }}
"""


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_specification(tmp_path):
    program = need(shutil.which("schemathesis", path=ROOT / ".venv/schemathesis/bin"), "schemathesis (run make test)")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    with Served(tmp_path, "app.py") as served:
        for thread, message in (("done", steps(call("echo", text="x"))), ("asking", steps(call("ask", question="?")))):
            served.settled(served.start(message, thread_id=thread))
        Path("schemathesis.toml").write_text(CONFIG.format(finished=served.settled(served.start("x")).thread_id))

        done = subprocess.run(
            [
                *(program, "run", f"{served.url}api/openapi.json"),
                *("--header", f"Authorization: Bearer {TOKENS['admin']}", "--checks", checks),
                *("--phases", "examples,fuzzing", "--max-examples", "20", "--seed", "1", "--no-shrink"),
            ],
            capture_output=True,
            text=True,
        )

        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]
        assert "Tested: 20" in done.stdout and "Traceback" not in served.log()


def test_our_own_description_gives_tools_that_drive_the_server(served):
    tools = ToolRegistry(toolkits.openapi(f"{served.url}api/openapi.json", auth=TOKENS["operator"]))
    by_request = {
        (tool["conf"]["method"], tool["conf"]["url"].partition("/api")[2]): name for name, tool in tools.items()
    }
    paths = served.http.get("/openapi.json").json()["paths"]
    assert len(tools) == sum(map(len, paths.values()))

    thread_id = tools.call(by_request["POST", "/runs"], {"input": "Hello", "thread_id": "by a tool"})["body"][
        "thread_id"
    ]
    served.settled(thread_id)

    assert (
        tools.call(by_request["GET", "/runs/{{thread_id}}"], {"thread_id": thread_id})["body"]["status"] == "completed"
    )
