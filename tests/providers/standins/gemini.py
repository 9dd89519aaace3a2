"""Gemini's generateContent. The rules for names are those in the SDK's `FunctionDeclaration`."""

import base64
import re

from tests.providers.standins.common import KEY, StandIn, check_medium, events, halves, require, subschemas

_ENDINGS = {"cut off": "MAX_TOKENS", "refused": "SAFETY", "void": "MALFORMED_FUNCTION_CALL"}
_ERRORS = {400: "INVALID_ARGUMENT", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL", 503: "UNAVAILABLE"}
_TAKES = ("image/png", "image/jpeg", "image/webp", "application/pdf")
_SIGNATURE = base64.b64encode(b"signed").decode()
_NAME = r"[a-zA-Z_][\w.:-]{0,127}"
_USAGE = {"promptTokenCount": 17, "candidatesTokenCount": 5, "cachedContentTokenCount": 7, "totalTokenCount": 22}


class Gemini(StandIn):
    history = "contents"

    def model(self, **options):
        from langchain_google_genai import ChatGoogleGenerativeAI

        return ChatGoogleGenerativeAI(
            model="gemini-3-pro-preview", base_url=self.url, api_key=KEY, vertexai=False, max_retries=1, **options
        )

    def check(self, request):
        for tool in request.get("tools", ()):
            for function in tool.get("functionDeclarations", ()):
                self._check_function(function)
        waiting, is_signed = [], True
        for content in request["contents"]:
            parts = content["parts"]
            require(parts, "contents.parts must not be empty")
            answered = [part["functionResponse"]["name"] for part in parts if "functionResponse" in part]
            require(sorted(answered) == sorted(waiting), "function response parts must match function call parts")
            calls = [part for part in parts if "functionCall" in part]
            waiting = [part["functionCall"]["name"] for part in calls]
            require(all(re.fullmatch(_NAME, name) for name in waiting), "Invalid function name.")
            if content["role"] == "user" and not answered:  # Only the current turn is checked.
                is_signed = True
            elif calls and not calls[0].get("thoughtSignature"):
                is_signed = False
            for data in (part["inlineData"] for part in parts if "inlineData" in part):
                check_medium(data.get("mimeType") or data.get("mime_type"), data["data"], _TAKES)
        require(is_signed, "Function call is missing a thought_signature")

    def _check_function(self, function):
        require(
            re.fullmatch(_NAME, function["name"]), "Invalid function name. Must start with a letter or an underscore."
        )
        schema = function.get("parameters", {})
        for name in schema.get("properties", ()):
            require(re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_]{0,63}", name), "Invalid parameter name.")
        for node in subschemas(schema):
            require(node.get("type") != "ARRAY" or node.get("items"), "items: missing field.")
            require(node is schema or node.get("type") != "OBJECT" or node.get("properties"), "should be non-empty")
            require("enum" not in node or (node["type"] == "STRING" and all(node["enum"])), "enum: only for STRING")
            require(set(node.get("required", ())) <= set(node.get("properties", ())), "property is not defined")

    def error(self, status, message):
        return {"error": {"code": status, "message": message, "status": _ERRORS.get(status, "PERMISSION_DENIED")}}

    def whole(self, say, request):
        parts = [{"functionCall": {"name": name, "args": args}} for name, args in say.calls]
        if parts:
            parts[0]["thoughtSignature"] = _SIGNATURE
        return self._chunk([{"text": say.text}] * bool(say.text) + parts, _ENDINGS.get(say.ending, "STOP"))

    def streamed(self, say, request):
        (candidate,) = self.whole(say, request)["candidates"]
        sent = [self._chunk([{"text": part}], None) for part in halves(say.text) if part]
        sent.append(self._chunk([part for part in candidate["content"]["parts"] if "text" not in part], None))
        if say.ending != "broken":
            sent.append(self._chunk([], candidate["finishReason"]))
        return events(*sent)

    def _chunk(self, parts, reason):
        candidate = {"content": {"role": "model", "parts": parts}} | ({"finishReason": reason} if reason else {})
        return {"candidates": [candidate], "usageMetadata": _USAGE, "modelVersion": "gemini-3-pro-preview"}

    def failing_stream(self, status):
        return events(self._chunk([{"text": "Let"}], None), self.error(status, "Trouble."))
