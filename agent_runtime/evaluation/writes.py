"""Comparing the writes that two runs asked for."""

from collections.abc import Iterable, Sequence
from typing import Any

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.display.evaluation_report import WriteChange
from agent_runtime.registry.errors import suggestion


class Wording:
    """The arguments that hold words, such as the body of a mail. A difference in those is no different write."""

    def __init__(self, names: Iterable[str]) -> None:
        """Each is `tool.argument`."""
        if isinstance(names, str):
            names = [names]
        self._of_tool: dict[str, set[str]] = {}
        for name in names:
            tool, _, argument = str(name).rpartition(".")
            if not tool or not argument:
                raise ValueError(f"Name an argument to ignore with its tool, as in 'send_mail.body', not {name!r:.60}.")
            self._of_tool.setdefault(tool, set()).add(argument)

    def check_tools(self, known: set[str]) -> None:
        for tool in self._of_tool.keys() - known:
            raise ValueError(f"There is no tool {tool!r} to ignore an argument of. {suggestion(tool, sorted(known))}")

    def is_same_call(self, recorded: CallRecord, new: CallRecord) -> bool:
        """By the arguments that it ran with, or by those that it was asked for, before a person's edit."""
        if recorded.tool != new.tool:
            return False
        forms = [args for args in (recorded.args, recorded.asked_args) if args is not None]
        return any(self._counted(new.tool, args) == self._counted(new.tool, new.args) for args in forms)

    def _counted(self, tool: str, args: Any) -> Any:
        if not isinstance(args, dict):
            return args
        return {name: value for name, value in args.items() if name not in self._of_tool.get(tool, ())}


def compare(
    recorded: Sequence[CallRecord], new: Sequence[CallRecord], wording: Wording
) -> tuple[list[WriteChange], bool]:
    """The changes, and whether a write that is otherwise the same is worded differently. Order counts only by turn."""
    unmet = list(recorded)
    unmatched = []
    is_reworded = False
    for call in new:
        alike = [one for one in unmet if one.turn == call.turn and wording.is_same_call(one, call)]
        exact = [one for one in alike if call.args in (one.args, one.asked_args)]
        if alike:
            unmet.remove((exact or alike)[0])
            is_reworded = is_reworded or not exact
        else:
            unmatched.append(call)
    changes = []
    for call in unmatched:
        of_its_tool = [one for one in unmet if one.turn == call.turn and one.tool == call.tool]
        if of_its_tool:
            nearest = max(of_its_tool, key=lambda one: _shared_arguments(one, call))
            unmet.remove(nearest)
            changes.append(WriteChange("changed", call.tool, call.turn, _asked_for(nearest), call.args))
        else:
            changes.append(WriteChange("added", call.tool, call.turn, None, call.args))
    changes += [WriteChange("dropped", one.tool, one.turn, _asked_for(one), None) for one in unmet]
    return changes, is_reworded


def _asked_for(call: CallRecord) -> Any:
    return call.args if call.asked_args is None else call.asked_args


def _shared_arguments(one: CallRecord, other: CallRecord) -> int:
    return sum(name in other.args and other.args[name] == value for name, value in _asked_for(one).items())
