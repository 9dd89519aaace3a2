"""What a run's row counts of its model calls."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class TokenCounts(NamedTuple):
    """Each field is a column of the run's row."""

    input_tokens: int = 0
    output_tokens: int = 0
    model_calls: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0


NOTHING_COUNTED = TokenCounts()._asdict()


def of_call(usage: Mapping[str, Any]) -> TokenCounts:
    """One model call, from its reply's `usage_metadata`."""
    read = usage.get("input_token_details") or {}
    written = usage.get("output_token_details") or {}
    # Anthropic and Bedrock split cache writes by their lifetime, and LangChain then sets `cache_creation` to 0.
    by_lifetime = sum(count or 0 for name, count in read.items() if name.startswith("ephemeral_"))
    return TokenCounts(
        input_tokens=usage.get("input_tokens") or 0,
        output_tokens=usage.get("output_tokens") or 0,
        model_calls=1,
        cached_tokens=_in_any_tier(read, "cache_read"),
        cache_write_tokens=max(by_lifetime, _in_any_tier(read, "cache_creation")),
        reasoning_tokens=_in_any_tier(written, "reasoning"),
    )


def _in_any_tier(details: Mapping[str, int | None], kind: str) -> int:
    """OpenAI's service tiers put their name first, as in `priority_cache_read`."""
    return sum(count or 0 for name, count in details.items() if name.endswith(kind))
