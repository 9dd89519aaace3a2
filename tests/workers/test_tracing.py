"""A tracer provider can be set only once, so each of these has a process of its own."""

import json
import logging
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from agent_runtime import Agent
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.served import Served, call, steps, write_app
from tests.support.shop import Shop, pay, recap

TRACED_APP = """
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider, export
from tests.support.desk_app import make

trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(export.SimpleSpanProcessor(export.ConsoleSpanExporter(out=open("spans", "w"))))
agent = make()
"""


def traced(shop, what, content=""):
    from opentelemetry import trace
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = content
    provider = TracerProvider()
    with (shop.folder / "spans").open("a") as file:
        exporter = ConsoleSpanExporter(out=file, formatter=lambda span: span.to_json(indent=None) + "\n")
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        trace.set_tracer_provider(provider)
        with trace.get_tracer("test").start_as_current_span("caller"):
            shop.app().submit(shop.input, thread_id="t") if what == "submit" else shop.run(what)


def spans(shop):
    return [json.loads(line) for line in (shop.folder / "spans").read_text().splitlines()]


@pytest.fixture
def shop(tmp_path):
    return Shop(str(tmp_path / "runs.db"), tmp_path, script=[pay("private order"), recap])


@pytest.mark.parametrize(("kind", "name"), [("agent", "invoke_agent agent"), ("tool_node", "invoke_workflow workflow")])
def test_a_run_its_model_calls_and_its_tool_calls_are_spans_without_content(shop, mode, kind, name):
    shop.kind = kind
    assert processes.in_process(traced, shop, mode) == 0

    first, tool, _, run, caller = found = spans(shop)
    assert [span["name"] for span in found] == ["chat", "execute_tool pay", "chat", name, "caller"]
    assert [span["parent_id"] for span in found[:4]] == [*[run["context"]["span_id"]] * 3, caller["context"]["span_id"]]
    assert {span["attributes"]["gen_ai.conversation.id"] for span in found[:4]} == {"t"}
    assert first["attributes"]["gen_ai.usage.input_tokens"] > 0
    assert tool["attributes"]["agent_runtime.call.id"] == shop.ledger()[0]["key"]
    assert run["attributes"]["agent_runtime.status"] == "completed"
    assert "private order" not in json.dumps(found) and "Pay them" not in json.dumps(found)


def test_content_is_there_when_asked_for(shop):
    processes.in_process(traced, shop, "sync", "true")

    first, tool, *_ = (span["attributes"] for span in spans(shop))
    assert json.loads(first["gen_ai.input.messages"]) == [
        {"role": "user", "parts": [{"type": "text", "content": "Pay them all."}]}
    ]
    assert json.loads(first["gen_ai.output.messages"])[0]["parts"][0]["arguments"] == {"order": "private order"}
    assert tool["gen_ai.tool.call.result"] == "paid private order"


def test_a_run_links_to_its_submitter_and_across_a_crash(shop):
    shop.keys = {"on_crash": "retry"}
    processes.in_process(traced, shop, "submit")
    processes.in_process(traced, shop, "sync")
    submitter, *_, run, _ = spans(shop)
    assert run["links"][0]["context"]["span_id"] == submitter["context"]["span_id"]
    shop.app().runs.delete("t")
    (shop.folder / "spans").unlink()

    assert processes.in_process(traced, shop.arm("die-after", "private order"), "sync") == -9
    processes.in_process(traced, shop, "sync")

    before, again, _, run, _ = spans(shop)
    link = run["links"][0]["context"]
    assert (link["trace_id"], link["span_id"]) == (before["context"]["trace_id"], before["parent_id"])
    assert (run["attributes"]["agent_runtime.resumed_from"], again["attributes"]["agent_runtime.call.attempt"]) == (
        "crashed",
        2,
    )


def test_a_failure_is_marked_by_its_type_alone(shop):
    shop.script = [pay("A")]
    assert processes.in_process(traced, shop, "sync") == 1

    *_, model, run, _ = spans(shop)
    for span in (model, run):
        assert (span["status"], span["attributes"]["error.type"]) == ({"status_code": "ERROR"}, "ScriptExhausted")
        assert "paid A" not in json.dumps(span)


def test_every_log_record_of_a_run_has_its_thread_id(caplog):
    caplog.set_level(logging.DEBUG, "agent_runtime")
    tools = {"a": {"handler": lambda: 1 / 0}, "b": {"handler": lambda: 1, "approval": lambda args: 1 / 0}}

    Agent(ScriptedModel([{"name": "a"}, {"name": "b"}]), tools).run("Go.", thread_id="t")

    assert [(record.levelname, record.thread_id) for record in caplog.records] == [
        ("INFO", "t"),
        ("DEBUG", "t"),
        ("WARNING", "t"),
        ("INFO", "t"),
    ]


def warns():
    with Path("printed").open("w") as sys.stderr:
        tools = {"b": {"handler": lambda: 1, "approval": lambda args: 1 / 0}}
        assert Agent(ScriptedModel([{"name": "b"}]), tools).run("Go.").status == "waiting"
    sys.stderr = sys.__stderr__


def test_the_library_prints_nothing_of_its_own():
    assert (processes.in_process(warns), Path("printed").read_text()) == (0, "")


def test_the_command_sends_spans_to_the_collector_that_the_environment_names(tmp_path):
    bodies = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    write_app(tmp_path)
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.handle_request, daemon=True).start()
        where = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}", "NO_PROXY": "*"}
        command = processes.cli_command("run", "app.py", steps(call("echo", text="fail")))
        subprocess.run(command, env=os.environ | where, check=True, capture_output=True)

    (sent,) = ExportTraceServiceRequest.FromString(bodies[0]).resource_spans
    assert {one.key: one.value.string_value for one in sent.resource.attributes}["service.name"] == "desk"
    found = [(span.name, span.status.code) for span in sent.scope_spans[0].spans]
    assert found == [("chat", 0), ("execute_tool echo", 2), ("chat", 0), ("invoke_agent desk", 0)]


def test_a_token_in_a_url_reaches_no_span(tmp_path):
    (tmp_path / "app.py").write_text(TRACED_APP)
    with Served(tmp_path, "app.py") as served:
        served.get("/runs", limit=7, access_token="a-secret")

        recorded = processes.wait_until(lambda: "limit=7" in (text := (tmp_path / "spans").read_text()) and text)
    assert "a-secret" not in recorded


def traced_bedrock_call(path):
    from langchain_core.messages import AIMessage
    from opentelemetry import trace
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

    from agent_runtime import Agent
    from agent_runtime.testing import ScriptedModel

    class OnBedrock(ScriptedModel):
        def _get_ls_params(self, *args, **options):
            return {"ls_provider": "amazon_bedrock"}

    usage = {"input_tokens": 9, "output_tokens": 1, "total_tokens": 10, "input_token_details": {"cache_read": 8}}
    provider = TracerProvider()
    with path.open("a") as file:
        exporter = ConsoleSpanExporter(out=file, formatter=lambda span: span.to_json(indent=None) + "\n")
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        trace.set_tracer_provider(provider)
        Agent(OnBedrock([AIMessage("Hi.", usage_metadata=usage)]), checkpointer=path.with_name("runs.db")).run("Hi.")


def test_a_provider_and_its_cached_tokens_go_by_opentelemetrys_names(shop):
    assert processes.in_process(traced_bedrock_call, shop.folder / "spans") == 0

    chat = spans(shop)[0]["attributes"]
    assert (chat["gen_ai.provider.name"], chat["gen_ai.usage.cache_read.input_tokens"]) == ("aws.bedrock", 8)
