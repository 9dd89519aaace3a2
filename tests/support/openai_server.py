"""An OpenAI-compatible server on loopback that sends exactly what a test tells it to."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 13}


@dataclass
class Reply:
    content: str | None = None
    calls: list = field(default_factory=list)
    finish: str | None = "stop"
    deltas: list | None = None  # Streamed as they are, in place of those made from `calls`.
    drop: bool = False  # Close the connection midway.


@dataclass
class Error:
    status: int
    body: dict = field(default_factory=lambda: {"message": "trouble"})
    headers: dict = field(default_factory=dict)


def call(name, arguments, id="call_1"):
    return {"type": "function", "function": {"name": name, "arguments": arguments}} | ({"id": id} if id else {})


def calls(*made, finish="tool_calls"):
    return Reply(calls=list(made), finish=finish)


class OpenAIServer(ThreadingHTTPServer):
    """Replies come from `script` in order, and the last one repeats. It refuses a history that OpenAI would."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.times = [], [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def model(self, **options):
        from langchain_openai import ChatOpenAI

        options = {"api_key": "sk-test-0123456789", "max_retries": 0, "stream_usage": True, **options}
        return ChatOpenAI(model=options.pop("model", "stand-in"), base_url=self.url, **options)


def history_fault(messages):
    waiting, seen = [], set()
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return "a tool message answers no call"
            waiting.remove(message["tool_call_id"])
        elif waiting:
            return "a call has no result"
        elif message["role"] == "assistant" and not message.get("content") and not message.get("tool_calls"):
            return "an assistant message is empty"
        for made in message.get("tool_calls", ()):
            name = made["function"]["name"]
            if not made["id"] or made["id"] in seen:
                return "a call's id is missing or repeated"
            if not (name.isascii() and name.replace("_", "a").replace("-", "a").isalnum() and len(name) <= 64):
                return "a call's name is not allowed"
            if not isinstance(json.loads(made["function"]["arguments"]), dict):
                return "a call's arguments are not an object"
            seen.add(made["id"])
            waiting.append(made["id"])
    return "a call has no result" if waiting else None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = server.script[min(len(server.requests), len(server.script) - 1)]
        server.requests.append(request)
        server.times.append(time.monotonic())
        reply = reply(request) if callable(reply) else reply
        if fault := history_fault(request["messages"]):
            reply = Error(400, {"message": fault})
        if isinstance(reply, Error):
            return self._send(reply.status, json.dumps({"error": reply.body}), "application/json", reply.headers)
        reply = Reply(reply) if isinstance(reply, str) else reply
        if request.get("stream"):
            return self._send(200, self._events(reply), "text/event-stream", drop=reply.drop)
        message = {"role": "assistant", "content": reply.content} | ({"tool_calls": reply.calls} if reply.calls else {})
        choice = {"index": 0, "message": message, "finish_reason": reply.finish}
        body = {"id": "same", "object": "chat.completion", "model": "stand-in", "choices": [choice], "usage": USAGE}
        return self._send(200, json.dumps(body), "application/json", drop=reply.drop)

    def _events(self, reply):
        deltas = [{"role": "assistant", "content": ""}]
        deltas += [{"content": reply.content[at : at + 4]} for at in range(0, len(reply.content or ""), 4)]
        deltas += [{"tool_calls": [delta]} for delta in reply.deltas or _fragments(reply.calls)]
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        if reply.finish:
            chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish}]}]
            chunks += [{"choices": [], "usage": USAGE}]
        events = [json.dumps({"id": "same", "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
        return "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])

    def _send(self, status, text, kind, headers=None, drop=False):
        body = text.encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if drop else body)
        self.close_connection = drop


def _fragments(made):
    for index, one in enumerate(made):
        arguments = one["function"]["arguments"]
        parts = (
            [arguments[at : at + 5] for at in range(0, len(arguments), 5)]
            if isinstance(arguments, str)
            else [arguments]
        )
        yield {**one, "index": index, "function": {"name": one["function"]["name"], "arguments": ""}}
        yield from ({"index": index, "function": {"arguments": part}} for part in parts)
