"""A checkpoint's metadata holds what the caller put in its config, which is also where people pass API keys."""

import re
from collections.abc import Mapping
from typing import Any

_SECRET_NAME = re.compile(r"(api|access|private).?key|secret|passw|credential|authorization|token$", re.IGNORECASE)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def without_secrets(labels: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in labels.items() if not is_secret_name(name)}
