"""Pictures, sounds and files in a message: which of them each provider takes."""

import base64
import mimetypes
import re
from contextlib import suppress
from typing import Any, NamedTuple, TypeGuard

from agent_runtime.model.providers import Provider

_PICTURES = "image/(png|jpeg|gif|webp)"
_PDF = "application/pdf"
_OFFICE = r"application/(msword|vnd\.ms-excel|vnd\.openxmlformats-officedocument\.\w+\.(document|sheet))"
_TAKES = {
    Provider.CHAT_COMPLETIONS: f"{_PICTURES}|{_PDF}|audio/.*|video/.*",  # Other servers than OpenAI's take more.
    Provider.RESPONSES: f"{_PICTURES}|{_PDF}|{_OFFICE}|text/.*|application/json",
    Provider.ANTHROPIC: f"{_PICTURES}|{_PDF}",
    Provider.BEDROCK: f"{_PICTURES}|{_PDF}|{_OFFICE}|text/.*|video/(mp4|webm|mpeg|quicktime|x-.*|3gpp)",
    Provider.GEMINI: f"image/(png|jpeg|webp|heic|heif)|{_PDF}|text/.*|application/json|audio/.*|video/.*",
}
_KINDS = ("image", "image_url", "file", "document", "audio", "input_audio", "video", "media")
_BEGINNINGS = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"%PDF": _PDF,
}
_DATA_URL = re.compile(r"data:([^;,]*)[^,]*,(.*)", re.DOTALL)


class _Medium(NamedTuple):
    mime_type: str | None = None  # As the block or its URL says.
    data: str | None = None  # In base64.
    url: str | None = None


def is_medium(block: Any) -> TypeGuard[dict[str, Any]]:
    return isinstance(block, dict) and block.get("type") in _KINDS


def left_out(block: dict[str, Any]) -> dict[str, Any]:
    what = _medium_in(block).mime_type or block["type"]
    return {"type": "text", "text": f"[{what} left out: this model cannot be sent it]"}


def for_provider(block: dict[str, Any], provider: Provider) -> dict[str, Any]:
    """The block, under its true type, or else a line that says what was left out."""
    medium = _medium_in(block)
    if medium.url and (provider is Provider.BEDROCK or "://" not in medium.url):
        return left_out(block)
    if isinstance(block.get("image_url"), str):
        block = block | {"image_url": {"url": block["image_url"]}}
    mime_type = _true_type(medium.data) or medium.mime_type
    if mime_type is None:
        return left_out(block) if medium.data else block
    if not re.fullmatch(_TAKES[provider], mime_type):
        return left_out(block)
    kind = "image" if mime_type.startswith("image/") else "file"
    is_mislabelled = mime_type != medium.mime_type or (kind == "image") != block["type"].startswith("image")
    data = "".join((medium.data or "").split())
    data += "=" * (-len(data) % 4)
    if data and (is_mislabelled or data != medium.data) and block["type"] != "media":
        return {"type": kind, "mime_type": mime_type, "base64": data}
    return block


def _medium_in(block: dict[str, Any]) -> _Medium:
    """From LangChain's forms, OpenAI's and Anthropic's. Nothing is known of one that is given by its id."""
    inner = block.get("source") or block.get(block["type"]) or block
    if isinstance(inner, str):
        inner = {"url": inner}
    if not isinstance(inner, dict) or "text" in (inner.get("type"), inner.get("source_type")):
        return _Medium()
    mime_type = inner.get("mime_type") or inner.get("media_type")
    if block["type"] == "input_audio":
        mime_type = f"audio/{inner.get('format')}"
    url = inner.get("url") or inner.get("file_data")
    if isinstance(url, str):
        inline = _DATA_URL.fullmatch(url)
        if inline:
            return _Medium(inline[1] or None, inline[2])
        guessed = mimetypes.guess_type(url)[0] or ""
        return _Medium(mime_type or (guessed if guessed.startswith("image/") else None), url=url)
    data = inner.get("base64") or inner.get("data")
    return _Medium(mime_type, data if isinstance(data, str) else None)


def _true_type(data: str | None) -> str | None:
    """Claude refuses a picture whose bytes are not of the type that it is said to have."""
    with suppress(ValueError):
        beginning = base64.b64decode((data or "")[:16])
        for pattern, mime_type in _BEGINNINGS.items():
            if re.match(pattern, beginning, re.DOTALL):
                return mime_type
    return None
