"""A `return_direct` tool ends the turn, and so does a structured response that is given beside other calls.

If a call has failed, the model must hear of it first. Otherwise that error, or a receipt for it, would be the answer.
"""

from itertools import takewhile
from typing import Any

from langchain.agents.middleware import AgentMiddleware, hook_config
from langchain_core.messages import ToolMessage

_SENT_BACK = "sent_back_to_model"


class ErrorsGoBackToTheModel(AgentMiddleware[Any, Any, Any]):
    def __init__(self, direct_tools: set[str]) -> None:
        self._direct_tools = direct_tools

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        results = takewhile(lambda message: isinstance(message, ToolMessage), reversed(state["messages"]))
        errors = [result for result in results if result.status == "error"]
        if state.get("structured_response") is None:
            errors = [error for error in errors if error.name in self._direct_tools]
        # Other middleware may end the turn again before the model is asked, and then has the last word.
        if not errors or _SENT_BACK in errors[0].response_metadata:
            return None
        marked = errors[0].model_copy(update={"response_metadata": errors[0].response_metadata | {_SENT_BACK: True}})
        return {"messages": [marked], "jump_to": "model"}
