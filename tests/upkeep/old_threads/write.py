"""Write threads of every shape, paused at every place, with the LangGraph that is installed and its official saver.

    python write.py DATABASE

A thread's id is "shape/pause moves/truth". The truth is what that LangGraph says, given the graph: "open" or "done".
The files beside this one were made so, each in an environment with the version in its name, and packed with xz.
"""

import operator
import sys
from typing import Annotated, TypedDict

from langgraph.constants import END, START
from langgraph.graph import StateGraph

try:
    from langgraph.types import Send
except ImportError:
    from langgraph.constants import Send


class State(TypedDict):
    done: Annotated[list, operator.add]


def nodes(*names):
    builder = StateGraph(State)
    for name in names:
        builder.add_node(name, lambda state, name=name: {"done": [name]})
    builder.add_edge(START, names[0])
    return builder


def line():
    builder = nodes("plan", "pay")
    builder.add_edge("plan", "pay")
    return builder


def choice():
    builder = nodes("plan", "pay")
    builder.add_conditional_edges("plan", lambda state: "pay", ["pay", END])
    return builder


def loop():
    builder = nodes("plan", "pay")
    builder.add_conditional_edges("plan", lambda state: END if "pay" in state["done"] else "pay", ["pay", END])
    builder.add_edge("pay", "plan")
    return builder


def sends():
    builder = nodes("plan", "pay")
    builder.add_conditional_edges("plan", lambda state: [Send("pay", {"done": [n]}) for n in "ab"], ["pay"])
    return builder


def join():
    builder = nodes("plan", "left", "right", "pay")
    builder.add_edge("plan", "left")
    builder.add_edge("plan", "right")
    builder.add_edge(["left", "right"], "pay")
    return builder


def half_join():
    """It ends with a join that only one side has reached."""
    builder = nodes("plan", "left", "right", "pay")
    builder.add_conditional_edges("plan", lambda state: "left", ["left", "right"])
    builder.add_edge(["left", "right"], "pay")
    return builder


def then():
    builder = nodes("plan", "left", "pay")
    builder.add_conditional_edges("plan", lambda state: "left", ["left"], then="pay")
    return builder


def deferred():
    builder = nodes("plan", "left")
    builder.add_node("pay", lambda state: {"done": ["pay"]}, defer=True)
    builder.add_edge("plan", "left")
    builder.add_edge(["plan", "left"], "pay")
    if not hasattr(builder.nodes["pay"], "defer"):
        raise TypeError("This version has no deferred nodes.")
    return builder


def goto():
    from typing import Literal

    from langgraph.types import Command

    def route(state) -> Command[Literal["pay"]]:
        return Command(goto="pay")

    builder = nodes("plan")
    builder.add_node("route", route)
    builder.add_node("pay", lambda state: {"done": ["pay"]})
    builder.add_edge("plan", "route")
    return builder


def subgraph():
    builder = nodes("plan")
    builder.add_node("pay", line().compile(interrupt_before=["pay"]))
    builder.add_edge("plan", "pay")
    return builder


def functional(saver):
    from langgraph.func import entrypoint, task
    from langgraph.types import interrupt

    @task()
    def plan(order):
        return "planned"

    @entrypoint(checkpointer=saver)
    def pay(state):
        return [plan(7).result(), interrupt("Pay?")]

    return pay


def play(graph, name, moves):
    """Each move is a letter: new input, resume, answer, or update the state."""

    def run(thread_id):
        config = {"configurable": {"thread_id": thread_id}}
        for move in moves:
            if move == "i":
                graph.invoke({"done": []}, config)
            elif move == "u":
                graph.update_state(config, {"done": []}, as_node="plan")
            elif move == "a":
                from langgraph.types import Command

                graph.invoke(Command(resume="yes"), config)
            elif graph.get_state(config).next:
                graph.invoke(None, config)
        return graph.get_state(config).next

    # The truth is known only afterwards, so it is played once where nothing is kept.
    from langgraph.checkpoint.memory import MemorySaver

    saver, graph.checkpointer = graph.checkpointer, MemorySaver()
    truth = "open" if run("trial") else "done"
    graph.checkpointer = saver
    run(f"{name} {moves}/{truth}")


def write(saver, scenes=("i", "iu", "iri")):
    for shape in (line, choice, loop, sends, join, half_join, then, deferred, goto, subgraph):
        try:
            builder = shape()
        except (TypeError, ImportError):  # Not in this version.
            continue
        pauses = {
            "free": {},
            "first": {"interrupt_before": ["plan"]},
            "before": {"interrupt_before": ["pay"]},
            "after": {"interrupt_after": ["plan"]},
        }
        for pause, options in pauses.items():
            for moves in scenes:
                play(builder.compile(checkpointer=saver, **options), f"{shape.__name__}/{pause}", moves)
    try:
        graph = functional(saver)
    except ImportError:
        return
    for moves in ("i", "ia", "iai"):
        play(graph, "functional/asks", moves)


if __name__ == "__main__":
    if "://" in sys.argv[1]:
        from langgraph.checkpoint.postgres import PostgresSaver as Saver
    else:
        from langgraph.checkpoint.sqlite import SqliteSaver as Saver
    with Saver.from_conn_string(sys.argv[1]) as official:
        official.setup()
        write(official)
