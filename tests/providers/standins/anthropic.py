"""The Messages API, with the prefix check of "Preserved thinking" in Claude's docs."""

import json

from tests.providers.standins.common import (
    KEY,
    StandIn,
    check_claude_tool,
    check_medium,
    events,
    halves,
    require,
    signature,
)

_ENDINGS = {"cut off": "max_tokens", "refused": "refusal", "void": "schema_enforcement_failed", "paused": "pause_turn"}
_ERRORS = {400: "invalid_request_error", 429: "rate_limit_error", 500: "api_error", 503: "overloaded_error"}
_TAKES = {"image": ("image/jpeg", "image/png", "image/gif", "image/webp"), "document": ("application/pdf",)}
_USAGE = {"input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": 7}


def _blocks(content):
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [{key: value for key, value in block.items() if key != "cache_control"} for block in blocks]


def _signature(request, end):
    messages = [[message["role"], _blocks(message["content"])] for message in request["messages"][:end]]
    return signature(_blocks(request.get("system", [])), _blocks(request.get("tools", [])), messages)


class Anthropic(StandIn):
    history = "messages"

    def model(self, **options):
        from langchain_anthropic import ChatAnthropic

        options = {"model": "claude-opus-5-5", "max_retries": 0, "max_tokens": 1000, **options}
        return ChatAnthropic(base_url=self.url, api_key=KEY, **options)

    def check(self, request):
        for tool in request.get("tools", ()):
            if "input_schema" in tool:
                check_claude_tool(tool["name"], tool["input_schema"])
        waiting = []
        for at, message in enumerate(request["messages"]):
            blocks = _blocks(message["content"])
            require(blocks, "messages must have non-empty content")
            answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
            require(sorted(answered) == sorted(waiting), "tool_use ids were found without tool_result blocks")
            waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for block in blocks:
                if block["type"] == "thinking":
                    complaint = (
                        "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
                    )
                    require(block["signature"] == _signature(request, at), complaint)
                self._check_block(block)

    def _check_block(self, block):
        kind = block["type"]
        known = ("text", "thinking", "tool_use", "tool_result", "server_tool_use", *_TAKES)
        require(kind in known, f"Input tag {kind!r} does not match")
        if kind == "text":
            require(block["text"].strip(), "text content blocks must be non-empty")
            require(block.keys() <= {"type", "text", "citations"}, "Extra inputs are not permitted")
        elif kind in _TAKES and block["source"]["type"] == "base64":
            check_medium(block["source"]["media_type"], block["source"]["data"], _TAKES[kind])
        elif kind == "tool_result":
            require(block["content"] or not block["is_error"], "content cannot be empty if is_error is true")
            for inner in _blocks(block["content"] or []):
                self._check_block(inner)

    def error(self, status, message):
        return {"type": "error", "error": {"type": _ERRORS.get(status, "authentication_error"), "message": message}}

    def whole(self, say, request):
        content = [{"type": "thinking", "thinking": "Hm.", "signature": _signature(request, None)}]
        content += [{"type": "text", "text": say.text}] * bool(say.text)
        for name, args in say.calls:
            call = {"id": f"toolu_{next(self.ids)}", "name": name, "input": args, "caller": {"type": "direct"}}
            content.append({"type": "tool_use", **call})
        reason = _ENDINGS.get(say.ending, "tool_use" if say.calls else "end_turn")
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
        return {**head, "content": content, "stop_reason": reason, "usage": _USAGE}

    def streamed(self, say, request):
        message = self.whole(say, request)
        sent = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
        for index, block in enumerate(message["content"]):
            if block["type"] == "thinking":
                start = {"thinking": "", "signature": ""}
                deltas = [{"type": f"{key}_delta", key: block[key]} for key in start]
            elif block["type"] == "text":
                start, deltas = {"text": ""}, [{"type": "text_delta", "text": part} for part in halves(block["text"])]
            else:
                parts = halves(json.dumps(block["input"]))
                start, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": part} for part in parts]
            sent.append({"type": "content_block_start", "index": index, "content_block": block | start})
            sent += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            sent.append({"type": "content_block_stop", "index": index})
        if say.ending != "broken":
            sent.append({"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": _USAGE})
            sent.append({"type": "message_stop"})
        return events(*sent)

    def failing_stream(self, status):
        return events(self.error(status, "Trouble."))
