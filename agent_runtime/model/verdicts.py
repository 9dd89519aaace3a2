"""Whether a reply can stand, and if not, what the model is told when it is asked again."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from langchain.agents.structured_output import StructuredOutputValidationError
from langchain_core.exceptions import ContextOverflowError, ModelRefusalError
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage

from agent_runtime.context import failures
from agent_runtime.model import content, endings
from agent_runtime.model.endings import Ending
from agent_runtime.model.replies import Reply
from agent_runtime.model.written_calls import is_written_call


@dataclass(frozen=True, slots=True)
class Objection:
    fault: str  # For people.
    told: str | None = None  # For the model. With None, the same request is sent again.


EMPTY = Objection("it was empty.", "Your last reply was empty. Reply with an answer, or with a tool call.")
BROKEN = Objection(f"it {Ending.BROKEN.value}.")

_WRITTEN_CALL = Objection(
    "it was a tool call written as text. Check that the model's server parses this model's tool calls.",
    "You wrote a tool call as text, so it was not run. Make a real tool call, or give your answer.",
)


def raise_if_hopeless(message: AIMessage, ending: Ending) -> None:
    """With LangChain's own errors, on which middleware may fall back or summarise."""
    error: Exception
    if ending is Ending.REFUSED:
        error = ModelRefusalError(endings.refusal_in_words(message), raw_message=message)
    elif ending is Ending.NO_ROOM:
        error = ContextOverflowError(
            f"The model's reply {ending.value}. Set token_limit or message_limit on the Agent, or use a larger model, "
            "then resume."
        )
    else:
        return
    failures.explain(error, str(error))
    raise error


def objection_to(
    reply: Reply, ending: Ending, tools: Container[str | None], response_format: Any, error: Exception | None
) -> Objection | None:
    """`error` is why its text is not the structured response. A reply with calls stands, since they get results."""
    message = reply.message
    if ending is Ending.BROKEN:
        return BROKEN
    if message.tool_calls:
        return None
    if ending is Ending.CUT_OFF:
        return Objection(
            f"it {ending.value}, after {message.text[-100:]!r}. Raise the model's limit on output tokens.",
            f"Your last reply {ending.value}, and is void. Give a whole reply that is shorter.",
        )
    if ending is Ending.VOID:
        fault = f"it {ending.value} ({', '.join(endings.words_of(message))})."
        return Objection(fault, f"Your last reply {ending.value}, and nothing in it was run. Reply again.")
    if reply.structured is not None:
        return None
    if not content.has_content(message) or message.text.strip() == content.NO_REPLY:  # A small model may copy that.
        return EMPTY
    if is_written_call(message.text, tools):
        return _WRITTEN_CALL
    if isinstance(error, StructuredOutputValidationError):
        fault = f"it does not fit the response format: {str(error.source)[:500]}"
        return Objection(fault, f"Your last reply is void, because {fault}\nReply again, in that format.")
    if response_format is not None:
        told = "Give your final answer through the tool for the structured response, and not as text."
        return Objection(f"it was text, and not the structured response: {message.text[:100]!r}.", told)
    return None


def is_work_done(messages: list[AnyMessage]) -> bool:
    """Whether the turn's latest calls all succeeded, so that a model may have nothing to add."""
    turn = takewhile(lambda message: not isinstance(message, HumanMessage | AIMessage), reversed(messages))
    results = [message for message in turn if isinstance(message, ToolMessage)]
    return bool(results) and all(result.status != "error" for result in results)
