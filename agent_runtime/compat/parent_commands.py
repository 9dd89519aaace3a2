"""Of several commands that one step sends to its parent graph, LangGraph delivers one. Inside a run they all count.

tests/runtime/test_parent_commands.py shows the fault in the stock stack.
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from langgraph.channels import EphemeralValue, LastValue, UntrackedValue
from langgraph.errors import ParentCommand
from langgraph.types import Command, Send

from agent_runtime.compat import branch_hooks
from agent_runtime.compat.running_task import hooks
from agent_runtime.registry.compat import checks

_ALGO = "langgraph.pregel._algo"
_RUNNER = "langgraph.pregel._runner"
_WRITE = "langgraph.pregel._write"
_TASK_PATH = "agent_runtime_task_path"
_TAKE_ONE_VALUE = (LastValue, EphemeralValue, UntrackedValue)

_READ: str = checks.need("langgraph._internal._constants", "CONFIG_KEY_READ")
_PregelRunner = checks.need(_RUNNER, "PregelRunner")
_commit = checks.need(_RUNNER, "PregelRunner.commit", takes=("task", "exception"))
_panic_or_proceed = checks.need(_RUNNER, "_panic_or_proceed", takes=("futs",))
checks.need_use(_RUNNER, "PregelRunner.tick", "_panic_or_proceed")
checks.need_use(_RUNNER, "PregelRunner.atick", "_panic_or_proceed")
_ChannelWrite = checks.need(_WRITE, "ChannelWrite")
_TupleEntry = checks.need(_WRITE, "ChannelWriteTupleEntry")
_do_write = checks.need(_WRITE, "ChannelWrite.do_write", takes=("config", "writes"))
checks.need_use(_WRITE, "ChannelWrite._write", "do_write")
checks.need_use(_WRITE, "ChannelWrite._awrite", "do_write")
checks.need(_ALGO, "local_read", takes=("scratchpad", "channels"))
checks.need("langgraph.types", "Command._update_as_tuples")


def together(signals: Sequence[ParentCommand]) -> ParentCommand:
    """The first signal, with the commands of the others that are for the same graph."""
    first = signals[0]
    commands = [signal.args[0] for signal in signals if signal.args[0].graph == first.args[0].graph]
    if len(commands) == 1:
        return first
    return ParentCommand(_merged(commands))


def _merged(commands: Sequence[Command[Any]]) -> Command[Any]:
    updates: list[tuple[str, Any]] = []
    targets: list[Any] = []
    for command in commands:
        updates += command._update_as_tuples()
        if isinstance(command.goto, str | Send):
            targets.append(command.goto)
        else:
            targets += command.goto
    return replace(commands[0], update=updates, goto=targets)


def _commit_in_a_run(runner: Any, task: Any, exception: BaseException | None) -> None:
    """Notes whose command it is, so that they are merged in the order of their tasks and not of their timing."""
    if isinstance(exception, ParentCommand):
        setattr(exception, _TASK_PATH, task.path)
    branch_hooks.note_end_of(task, exception)
    _commit(runner, task, exception)


def _panic_or_proceed_in_a_run(futs: Iterable[Any], **options: Any) -> None:
    """For commands from tasks that ran side by side, as the tool calls of an agent do."""
    try:
        _panic_or_proceed(futs, **options)
    except ParentCommand:
        if hooks() is None:
            raise
        errors = {future.exception() for future in futs if future.done() and not future.cancelled()}
        signals = [error for error in errors if isinstance(error, ParentCommand)]
        signals.sort(key=_order)
        raise together(signals) from None


def _order(signal: ParentCommand) -> list[str]:
    return [f"{part:010}" if isinstance(part, int) else str(part) for part in getattr(signal, _TASK_PATH, ())]


def _do_write_in_a_run(config: Any, writes: Sequence[Any], *args: Any, **options: Any) -> None:
    mended = list(writes)
    for at, write in enumerate(writes):
        if type(write) is _TupleEntry and isinstance(write.value, Command | list | tuple) and hooks() is not None:
            mended[at] = write._replace(value=_as_written(write.value, config))
    _do_write(config, mended, *args, **options)


def _as_written(output: Any, config: Any) -> Any:
    """A node's output, or a command that has come up from its subgraph."""
    if isinstance(output, Command):
        if output.graph in (None, Command.PARENT) or not isinstance(output.update, list):
            return output
        return _with_one_value_each(output, config)
    for_parent = [part for part in output if isinstance(part, Command) and part.graph == Command.PARENT]
    if len(for_parent) < 2:
        return output
    return _merged(for_parent)  # LangGraph drops the rest of such an output too, since the graph ends here.


def _with_one_value_each(command: Command[Any], config: Any) -> Command[Any]:
    """A key with no reducer takes the last of its values. Two would fail the step, and again on every resume."""
    _, channels, *_ = config["configurable"][_READ].args
    updates = command._update_as_tuples()
    last = {key: at for at, (key, _) in enumerate(updates)}
    kept = [
        (key, value)
        for at, (key, value) in enumerate(updates)
        if at == last[key] or not isinstance(channels.get(key), _TAKE_ONE_VALUE)
    ]
    if len(kept) == len(updates):
        return command
    return replace(command, update=kept)


def install() -> None:
    checks.patch(_PregelRunner, "commit", _commit_in_a_run)
    checks.patch(sys.modules[_RUNNER], "_panic_or_proceed", _panic_or_proceed_in_a_run)
    checks.patch(_ChannelWrite, "do_write", _do_write_in_a_run)
    _ChannelWrite.do_write = staticmethod(_ChannelWrite.do_write)
