import base64
import hashlib
import itertools
import json
import re
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "dummy-key-0123456789"

_BEGINNINGS = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8\xff", "application/pdf": b"%PDF"}


@dataclass
class Say:
    text: str = ""
    calls: tuple = ()
    ending: str = "whole"  # Or "cut off", "refused", "void", "paused", or "broken" for a stream that just stops.


@dataclass
class Fail:
    status: int
    inside: bool = False  # Of a stream, or of a 200 where the API does that.


def call(name, ending="whole", /, **args):
    return Say(calls=((name, args),), ending=ending)


class Refused(Exception):
    pass


def require(is_true, complaint):
    if not is_true:
        raise Refused(complaint)


def check_medium(mime_type, data, allowed):
    require(mime_type in allowed, f"Unsupported media type: {mime_type}")
    content = base64.urlsafe_b64decode(data.replace("+", "-").replace("/", "_"))
    require(content.startswith(_BEGINNINGS.get(mime_type, b"?")), "Could not process image")


def subschemas(node):
    if isinstance(node, dict):
        yield node
        children = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), node.get("items")]
        for child in [*children, *node.get("anyOf", ()), *node.get("any_of", ())]:
            yield from subschemas(child)


def check_claude_tool(name, schema):
    require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), "tools: bad name")
    require(schema.get("type") == "object", "input_schema.type: Input should be 'object'")
    require(not {"oneOf", "anyOf", "allOf"} & schema.keys(), "input_schema does not support oneOf, allOf, or anyOf")
    for key in schema.get("properties", ()):
        require(re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", key), "Property keys should match pattern")


def signature(*prefix):
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def events(*items):
    named = [f"event: {one['type']}\n" if "type" in one else "" for one in items]
    return "".join(f"{name}data: {json.dumps(one)}\n\n" for name, one in zip(named, items, strict=True)).encode()


class StandIn(ThreadingHTTPServer):
    """Replies come from `script` in order, and the last one repeats. A refused request uses none up."""

    daemon_threads = True
    stream_type = "text/event-stream"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.refusals = [], [], []
        self.ids = itertools.count()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def heard(self, at=-1):
        return json.dumps(self.requests[at], ensure_ascii=False)

    def answer(self, path, request):
        """The status, and JSON data or the bytes of a stream."""
        is_stream = request.get("stream") or "stream" in path
        try:
            require(not re.search("[\ud800-\udfff]", json.dumps(request, ensure_ascii=False)), "invalid surrogate")
            self.check(request)
        except Refused as refusal:
            self.refusals.append(str(refusal))
            return 400, self.error(400, str(refusal))
        step = self.script[min(len(self.requests), len(self.script) - 1)]
        self.requests.append(request)
        step = step(self.heard()) if callable(step) else step
        if isinstance(step, Fail) and step.inside and is_stream:
            return 200, self.failing_stream(step.status)
        if isinstance(step, Fail):
            return self.failure(step)
        say = Say(step) if isinstance(step, str) else step
        return 200, self.streamed(say, request) if is_stream else self.whole(say, request)

    def failure(self, fail):
        return fail.status, self.error(fail.status, f"Trouble with {KEY}")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = self.server.answer(self.path, request)
        body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", self.server.stream_type if isinstance(reply, bytes) else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
