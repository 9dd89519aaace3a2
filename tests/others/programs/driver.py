"""Imports the libraries once, and forks a process for each line of JSON that it reads.

It prints that process's id, and then its exit code. What the process saw is in `seen.json`, and its output in `log`.
"""

import asyncio
import gc
import json
import os
import sys
import traceback
import warnings
from pathlib import Path

from deepagents import create_deep_agent
from langgraph.types import Command

from agent_runtime.deploy_check import check
from agent_runtime.durable_graph import app_of
from agent_runtime.testing import ScriptedModel
from tests.others.programs import deep, served, teams

THREAD = {"configurable": {"thread_id": "t"}}
PROGRAMS = {"deep": deep, "served": served, "teams": teams}


def _invoke(graph, mode, input):
    if mode == "async":
        return asyncio.run(graph.ainvoke(input, THREAD))
    return graph.invoke(input, THREAD)


def _act(graph, mode, verb, value):
    if verb == "serve":
        served.serve(graph)
    if verb == "check":
        return {"problems": [problem for run in check([app_of(graph)]).blocked for problem in run.problems]}
    if verb == "say":
        return _invoke(graph, mode, {"messages": [{"role": "user", "content": value}]})
    if verb == "resume":
        return _invoke(graph, mode, Command(resume={"decisions": value}))
    if verb == "decide":
        for pending in graph.runs.get("t").pending:
            graph.runs.decide("t", pending.id, value)
    if verb in ("decide", "carry_on"):
        return _invoke(graph, mode, None)
    return {}


def _plain(messages):
    return [[message.type, message.text] for message in messages]


def _state(values):
    return values | {"messages": _plain(values.get("messages", []))}


def _step(program, db, mode, verb, value):
    module, name = program.split(".")
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", UserWarning)
        graph = getattr(PROGRAMS[module], name)(db)
    output = _act(graph, mode, verb, value)
    run, snapshot = graph.runs.get("t"), graph.get_state(THREAD)
    return {
        "warnings": [str(one.message) for one in warned if one.category is UserWarning],
        "problems": output.get("problems"),
        "requests": [request for one in output.get("__interrupt__", ()) for request in one.value["action_requests"]],
        "output": _plain(output.get("messages", [])),
        "graph_state": _state(snapshot.values),
        "status": run.status,
        "pending": [[one.kind, one.tool] for one in run.pending],
        "calls": [{"tool": one.tool, "status": one.status, "attempts": one.attempts} for one in run.calls],
        "messages": _plain(run.messages),
        "state": _state(run.state),
    }


def _child(folder, **step):
    os.chdir(folder)
    log = os.open("log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        Path("seen.json").write_text(json.dumps(_step(**step), default=repr))
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def main():
    create_deep_agent(ScriptedModel([]))  # The first one loads much, and starts no thread.
    gc.freeze()
    for line in sys.stdin:
        pid = os.fork()
        if pid == 0:
            _child(**json.loads(line))
        print(pid, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
