"""OpenAI's two APIs. Chat completions also demand what Gemini's and DeepSeek's servers of that API need sent back."""

import itertools
import json
import re

from tests.providers.standins.common import KEY, StandIn, check_medium, events, halves, require, subschemas
from tests.support.openai_server import history_fault

_CODES = {429: "rate_limit_exceeded", 500: "server_error", 503: "server_error"}
_TAKES = ("image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf")
_EXTRA = {"google": {"thought_signature": "signed"}}


def _check_function(function):
    schema = function["parameters"]
    require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", function["name"]), "Invalid 'tools.function.name'")
    is_plain = schema.get("type") == "object" and not {"oneOf", "anyOf", "allOf", "enum", "not"} & schema.keys()
    require(
        is_plain, "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level"
    )
    for node in subschemas(schema):
        require("array" not in node.get("type", ()) or "items" in node, "array schema missing items")
        if not function.get("strict"):
            continue
        require(not {"oneOf", "allOf", "not", "if", "uniqueItems"} & node.keys(), "that keyword is not permitted")
        require({"type", "anyOf", "$ref"} & node.keys(), "schema must have a 'type' key")
        require("$ref" not in node or len(node) == 1, "$ref cannot have keywords")
        if "object" in node.get("type", ()):
            require(node.get("additionalProperties") is False, "'additionalProperties' is required to be false")
            require(set(node["required"]) == set(node["properties"]), "'required' must include every key in properties")


def _check_parts(parts):
    for part in parts if isinstance(parts, list) else ():
        known = ("text", "image_url", "file", "input_text", "output_text", "input_image", "input_file")
        require(part.get("type") in known, f"Invalid value: {part.get('type')!r}")
        for mime_type, data in re.findall(r'"data:([^;]*);base64,([^"]*)"', json.dumps(part)):
            check_medium(mime_type, data, _TAKES)


class _OpenAI(StandIn):
    def model(self, **options):
        from langchain_openai import ChatOpenAI

        options = {"model": "gpt-5", "max_retries": 0, "stream_usage": True, **options}
        return ChatOpenAI(base_url=self.url, api_key=KEY, use_responses_api=isinstance(self, Responses), **options)

    def error(self, status, message):
        return {"error": {"message": message, "type": "error", "code": _CODES.get(status)}}


class ChatCompletions(_OpenAI):
    history = "messages"
    needs_extras = True

    def check(self, request):
        for tool in request.get("tools", ()):
            _check_function(tool["function"])
        fault = history_fault(request["messages"])
        require(not fault, fault)
        for message in request["messages"]:
            _check_parts(message["content"])
            if message["role"] == "tool" and isinstance(message["content"], list):
                require(all(part["type"] == "text" for part in message["content"]), "A tool gives only text.")
            if message.get("tool_calls") and self.needs_extras:
                require("reasoning_content" in message, "The `reasoning_content` must be passed back to the API.")
                require("extra_content" in message["tool_calls"][0], "Function call is missing a thought_signature")

    def failure(self, fail):
        if fail.inside:  # As OpenRouter does.
            return 200, {"error": {"code": fail.status, "message": "Trouble."}}
        return super().failure(fail)

    def whole(self, say, request):
        message = {"role": "assistant", "content": say.text or None, "reasoning_content": "Hm, hm."}
        for name, args in say.calls:
            function = {"name": name, "arguments": json.dumps(args)}
            call = {"id": f"call_{next(self.ids)}", "type": "function", "function": function, "extra_content": _EXTRA}
            message.setdefault("tool_calls", []).append(call)
        reasons = {"cut off": "length", "refused": "content_filter", "void": "error"}
        reason = reasons.get(say.ending, "tool_calls" if say.calls else "stop")
        usage = {"prompt_tokens": 17, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 7}}
        choice = {"index": 0, "message": message, "finish_reason": reason}
        return {"id": "c", "object": "chat.completion", "model": "gpt-5", "choices": [choice], "usage": usage}

    def streamed(self, say, request):
        reply = self.whole(say, request)
        (choice,) = reply["choices"]
        deltas = [{"role": "assistant", "reasoning_content": part} for part in halves("Hm, hm.")]
        deltas += [{"content": part} for part in halves(say.text)]
        for index, call in enumerate(choice["message"].get("tool_calls", ())):
            first, rest = halves(call["function"]["arguments"])
            deltas.append(
                {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": first}}]}
            )
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": rest}}]})
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        if say.ending != "broken":
            chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]})
            chunks.append({"choices": [], "usage": reply["usage"]})
        return events(*({"id": "c", "object": "chat.completion.chunk", **chunk} for chunk in chunks))

    def failing_stream(self, status):
        return events({"choices": [{"index": 0, "delta": {"content": "Let"}}]}, self.error(status, "Trouble."))


class Responses(_OpenAI):
    history = "input"

    def __init__(self):
        super().__init__()
        self.follower_of = {}  # The id of the item that came after each reasoning item.

    def check(self, request):
        for tool in request.get("tools", ()):
            if tool["type"] == "function":
                _check_function(tool)
        items = request["input"]
        ids = [item.get("id") for item in items]
        for item, next_id in zip(items, [*ids[1:], None], strict=True):
            if item["type"] == "reasoning":
                complaint = f"Item '{item['id']}' of type 'reasoning' was provided without its required following item."
                require(next_id and next_id == self.follower_of.get(item["id"]), complaint)
            _check_parts(item.get("content") or item.get("output"))
        for reasoning, follower in self.follower_of.items():
            require(follower not in ids or reasoning in ids, "It was provided without its required 'reasoning' item.")
        calls, results = ([one["call_id"] for one in items if one["type"] == kind] for kind in _CALL_AND_RESULT)
        require(sorted(calls) == sorted(set(results)), "No tool output found for function call")
        names = [item["name"] for item in items if item["type"] == "function_call"]
        require(all(re.fullmatch(r"[\w-]+", name) for name in names), "Invalid 'input.name'")

    def failure(self, fail):
        if fail.inside:
            return 200, _response([], "failed", error={"code": _CODES[fail.status], "message": "Trouble."})
        return super().failure(fail)

    def whole(self, say, request):
        output = [{"type": "reasoning", "id": f"rs_{next(self.ids)}", "summary": []}]
        if say.text:
            content = [{"type": "output_text", "text": say.text, "annotations": []}]
            output.append({"type": "message", "id": f"msg_{next(self.ids)}", "role": "assistant", "content": content})
        for name, args in say.calls:
            ids = {"id": f"fc_{next(self.ids)}", "call_id": f"call_{next(self.ids)}"}
            output.append({"type": "function_call", **ids, "name": name, "arguments": json.dumps(args)})
        if output[1:]:
            self.follower_of[output[0]["id"]] = output[1]["id"]
        reason = {"cut off": "max_output_tokens", "refused": "content_filter", "void": "error"}.get(say.ending)
        if reason:
            return _response(output, "incomplete", incomplete_details={"reason": reason})
        return _response(output, "completed")

    def streamed(self, say, request):
        response = self.whole(say, request)
        sent = [{"type": "response.created", "response": _response([], "in_progress")}]
        for index, item in enumerate(response["output"]):
            where = {"output_index": index, "item_id": item["id"], "content_index": 0}
            empty = {key: type(item[key])() for key in ("content", "arguments") if key in item}
            sent.append({"type": "response.output_item.added", "output_index": index, "item": item | empty})
            if item["type"] == "message":
                sent += [{"type": "response.output_text.delta", **where, "delta": part} for part in halves(say.text)]
                sent.append({"type": "response.output_text.done", **where, "text": say.text})
            for part in halves(item["arguments"]) if "arguments" in item else ():
                sent.append({"type": "response.function_call_arguments.delta", **where, "delta": part})
            sent.append({"type": "response.output_item.done", "output_index": index, "item": item})
        if say.ending != "broken":
            sent.append({"type": f"response.{response['status']}", "response": response})
        return events(*sent)

    def failing_stream(self, status):
        failed = _response([], "failed", error={"code": _CODES[status], "message": "Trouble."})
        return events({"type": "response.failed", "response": failed})


_RESPONSES = itertools.count()
_CALL_AND_RESULT = ("function_call", "function_call_output")


def _response(output, status, **more):
    usage = {"input_tokens": 17, "output_tokens": 5, "total_tokens": 22, "input_tokens_details": {"cached_tokens": 7}}
    usage["output_tokens_details"] = {"reasoning_tokens": 2}
    head = {
        "id": f"resp_{next(_RESPONSES)}",
        "object": "response",
        "created_at": 1,
        "model": "gpt-5",
        "parallel_tool_calls": True,
    }
    return {**head, "tool_choice": "auto", "tools": [], "output": output, "status": status, "usage": usage, **more}
