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
    cost: int = 0  # In billionths of a US dollar.
    priced_calls: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def known_cost(self) -> int | None:
        return self.cost if self.priced_calls == self.model_calls else None


PER_DOLLAR = 10**9
NOTHING_COUNTED = TokenCounts()._asdict()


def of_turn(run: Any) -> TokenCounts:
    return TokenCounts(*(getattr(run, name) for name in TokenCounts._fields))


def of_thread(run: Any) -> tuple[int, int | None]:
    """The tokens and the cost of all its turns."""
    counts = of_turn(run)
    earlier_cost = 0 if run.turn == 1 else run.earlier_cost
    if earlier_cost is None or counts.known_cost is None:
        return run.earlier_tokens + counts.tokens, None
    return run.earlier_tokens + counts.tokens, earlier_cost + counts.known_cost


def for_next_turn(run: Any) -> dict[str, Any]:
    tokens, cost = of_thread(run)
    return NOTHING_COUNTED | {"earlier_tokens": tokens, "earlier_cost": cost}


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
