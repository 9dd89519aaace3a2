"""Bedrock's Converse API with a current Claude model. The shapes and limits are those of botocore's service model."""

import json
import struct
import zlib

from tests.providers.standins.common import KEY, StandIn, check_claude_tool, check_medium, halves, require, signature

_ENDINGS = {"cut off": "max_tokens", "refused": "guardrail_intervened", "void": "malformed_tool_use"}
_ERRORS = {400: "Validation", 429: "Throttling", 500: "InternalServer", 503: "ServiceUnavailable"}
_USAGE = {"inputTokens": 10, "outputTokens": 5, "totalTokens": 22, "cacheReadInputTokens": 7}
_TOTALS = {"usage": _USAGE, "metrics": {"latencyMs": 1}}


def _signature(request, end):
    return signature(request.get("system"), request.get("toolConfig", {}).get("tools"), request["messages"][:end])


def _frame(kind, name, payload):
    """One message of AWS's event stream encoding."""
    headers = b""
    for key, value in {":message-type": kind, f":{kind}-type": name}.items():
        headers += bytes([len(key)]) + key.encode() + b"\x07" + struct.pack(">H", len(value)) + value.encode()
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", len(headers) + len(body) + 16, len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


class Bedrock(StandIn):
    history = "messages"
    stream_type = "application/vnd.amazon.eventstream"

    def model(self, **options):
        from botocore.config import Config
        from langchain_aws import ChatBedrockConverse

        return ChatBedrockConverse(
            model="anthropic.claude-opus-5-5",
            client=self._client("bedrock-runtime", Config(retries={"total_max_attempts": 1})),
            bedrock_client=self._client("bedrock", None),
            region_name="us-east-1",
            aws_access_key_id="dummy",
            aws_secret_access_key=KEY,
            disable_streaming=False,
            **options,
        )

    def _client(self, service, config):
        import boto3

        keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": KEY}
        return boto3.client(service, region_name="us-east-1", endpoint_url=self.url, config=config, **keys)

    def check(self, request):
        for tool in request.get("toolConfig", {}).get("tools", ()):
            check_claude_tool(tool["toolSpec"]["name"], tool["toolSpec"]["inputSchema"]["json"])
        waiting = []
        for at, message in enumerate(request["messages"]):
            require(message["role"] == ("user", "assistant")[at % 2], "A conversation must alternate between roles.")
            blocks = message["content"]
            require(blocks, "The content field in the Message object is empty.")
            results = [block["toolResult"] for block in blocks if "toolResult" in block]
            require(sorted(one["toolUseId"] for one in results) == sorted(waiting), "Expected toolResult blocks")
            waiting = [block["toolUse"]["toolUseId"] for block in blocks if "toolUse" in block]
            for block in [*blocks, *(inner for result in results for inner in result["content"])]:
                require(block.get("text", "-").strip(), "The text field in the ContentBlock object is blank.")
                if "image" in block:
                    image = block["image"]
                    check_medium(f"image/{image['format']}", image["source"]["bytes"], ("image/png", "image/jpeg"))
                if "reasoningContent" in block:
                    is_bound = block["reasoningContent"]["reasoningText"]["signature"] == _signature(request, at)
                    require(
                        is_bound, "Invalid `signature` in `thinking` block. It is bound to a different conversation."
                    )

    def error(self, status, message):
        return {"__type": f"{_ERRORS.get(status, 'AccessDenied')}Exception", "message": message}

    def whole(self, say, request):
        content = [{"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": _signature(request, None)}}}]
        content += [{"text": say.text}] * bool(say.text)
        for name, args in say.calls:
            content.append({"toolUse": {"toolUseId": f"tooluse_{next(self.ids)}", "name": name, "input": args}})
        reason = _ENDINGS.get(say.ending, "tool_use" if say.calls else "end_turn")
        return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": reason, **_TOTALS}

    def streamed(self, say, request):
        reply = self.whole(say, request)
        sent = [("messageStart", {"role": "assistant"})]
        for index, block in enumerate(reply["output"]["message"]["content"]):
            where = {"contentBlockIndex": index}
            if "reasoningContent" in block:
                deltas = [
                    {"reasoningContent": dict([part])} for part in block["reasoningContent"]["reasoningText"].items()
                ]
            elif "text" in block:
                deltas = [{"text": part} for part in halves(block["text"])]
            else:
                deltas = [{"toolUse": {"input": part}} for part in halves(json.dumps(block["toolUse"].pop("input")))]
                sent.append(("contentBlockStart", {**where, "start": block}))
            sent += [("contentBlockDelta", {**where, "delta": delta}) for delta in deltas]
            sent.append(("contentBlockStop", where))
        if say.ending != "broken":
            sent += [("messageStop", {"stopReason": reply["stopReason"]}), ("metadata", _TOTALS)]
        return b"".join(_frame("event", name, payload) for name, payload in sent)

    def failing_stream(self, status):
        name = f"{_ERRORS[status][0].lower()}{_ERRORS[status][1:]}Exception"
        return _frame("event", "messageStart", {"role": "assistant"}) + _frame(
            "exception", name, {"message": "Trouble."}
        )
