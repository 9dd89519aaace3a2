"""A loopback bank that can fail in every way that a real one does, before or after it applies a payment.

It takes payments as `POST /pay`, and as the tool `pay` of an MCP server at `/mcp`.
"""

import json
import threading
import time
from collections import defaultdict

from tests.support.web import HANG_UP, Web

LATE_SECONDS = 0.6

# What it answers, and whether the payment has been applied by then.
TROUBLES = {
    "late": (None, True),
    "hang up": (HANG_UP, True),
    "hang up first": (HANG_UP, False),
    "500": (500, True),
    "502": (502, True),
    "502 first": (502, False),
    "503": (503, True),
    "504": (504, True),
    "409": (409, True),
    "429": (429, True),
    "409 first": (409, False),
    "429 first": (429, False),
}
REFUSALS_THAT_LIE = ("409", "429")  # No client can see through these. Only the idempotency key can.


class Bank(Web):
    """Each order's requests meet its `troubles` in turn, and then succeed.

    An account that honours keys applies a key once. Any other applies every request that it gets.
    """

    def __init__(self):
        super().__init__()
        self.answer = self._route
        self.payments = defaultdict(list)  # The key of each payment that was applied, by order.
        self.troubles = {}
        self.honours_keys = set()  # Orders.
        self.seconds = 0  # How long a payment takes, before and after it is applied.
        self.busy = 0
        self._lock = threading.Lock()

    def _route(self, request):
        if request.path == "/mcp":
            return self._mcp(request)
        order = json.loads(request.body)["order"]
        return self._pay(order, request.headers.get("Idempotency-Key"), {"receipt": receipt(order)})

    def _pay(self, order, key, success):
        with self._lock:
            self.busy += 1
            trouble = self.troubles[order].pop(0) if self.troubles.get(order) else None
        answer, applies = TROUBLES.get(trouble, (None, True))
        time.sleep(self.seconds)
        with self._lock:
            if applies and not (key and order in self.honours_keys and key in self.payments[order]):
                self.payments[order].append(key)
            self.busy -= 1
        time.sleep(LATE_SECONDS if trouble == "late" else self.seconds)
        if answer is HANG_UP:
            return HANG_UP
        return success if answer is None else (answer, b"Trouble.", {})

    def _mcp(self, request):
        if request.method != "POST":
            return 405, b"", {}
        message = json.loads(request.body)
        if "id" not in message:
            return 202, b"", {}
        reply = {"jsonrpc": "2.0", "id": message["id"]}
        if message["method"] == "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "bank", "version": "1"}}
            return reply | {"result": {"protocolVersion": "2025-11-25", **about}}
        if message["method"] == "ping":
            return reply | {"result": {}}
        if message["method"] == "tools/list":
            return reply | {"result": {"tools": [{"name": "pay", "inputSchema": {"type": "object"}}]}}
        if message["method"] != "tools/call":
            return reply | {"error": {"code": -32601, "message": "Method not found"}}
        order, key = message["params"]["arguments"]["order"], message["params"].get("_meta", {}).get("idempotency_key")
        return self._pay(order, key, reply | {"result": {"content": [{"type": "text", "text": receipt(order)}]}})


def receipt(order):
    return f"<receipt of {order}>"
