"""PromptTool: fill a prompt with the arguments, and return a model's answer."""

from collections.abc import Mapping
from typing import Any

from agent_runtime.registry.classes.base import ToolClass, check_keys, check_placeholders
from agent_runtime.registry.classes.llm import Llm
from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import ToolError


class PromptTool(ToolClass):
    read_only = True

    def check(self, parameters: Mapping[str, Any]) -> None:
        check_keys(self.conf, ("prompt_template", "llm"), required=["prompt_template"])
        names = templates.argument_names(self.conf["prompt_template"], parameters)
        check_placeholders("prompt_template", names, parameters)
        self._absent = dict.fromkeys(parameters)
        self._llm = Llm(self.conf.get("llm"), self.resources)

    def run(self, args: dict[str, Any]) -> str:
        model = self._llm.get()
        if model is None:
            raise ToolError("This tool has no 'llm' in its conf, and no agent is lending its own model. Add one.")
        prompt = templates.fill(self.conf["prompt_template"], current_call().variables, self._absent | args)
        return str(model.invoke(prompt).text)
