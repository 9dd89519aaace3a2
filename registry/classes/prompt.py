"""PromptTool: fill a prompt with the arguments, and return a model's answer."""

from typing import Any

from agent_runtime.registry import templates
from agent_runtime.registry.classes.base import Setup
from agent_runtime.registry.classes.llm import Llm
from agent_runtime.registry.context import current_call


class PromptTool:
    read_only = True

    def __init__(self, setup: Setup) -> None:
        setup.check_keys("prompt_template", "llm", required=["prompt_template"])
        self._template: str = setup.conf["prompt_template"]
        setup.check_placeholders("prompt_template", templates.argument_names(self._template, setup.parameters))
        self._absent = dict.fromkeys(setup.parameters)
        self._llm = Llm(setup.conf.get("llm"), setup.resources)

    def run(self, args: dict[str, Any]) -> str:
        prompt = templates.fill(self._template, current_call().variables, self._absent | args)
        return str(self._llm.get().invoke(prompt).text)
