"""deepagents."""

from pathlib import Path

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, LocalShellBackend, StateBackend
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, TodoListMiddleware, ToolRetryMiddleware
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import RunnableLambda

from agent_runtime import durable
from agent_runtime.testing import ScriptedModel
from tests.others.programs.shop import call, die_if_marked, pay, recap

WRITE = call("write_file", file_path="/note.txt", content="one")
EDIT = call("edit_file", file_path="/note.txt", old_string="one", new_string="one more")  # Twice would show.
READ = call("read_file", file_path="/note.txt")


class DiesAfterACall(AgentMiddleware):
    """By then the journal has the call's result, and no checkpoint has."""

    def wrap_tool_call(self, request, handler):
        reply = handler(request)
        die_if_marked(f"after-{request.tool_call['name']}")
        return reply

    async def awrap_tool_call(self, request, handler):
        reply = await handler(request)
        die_if_marked(f"after-{request.tool_call['name']}")
        return reply


class DiesAfterAWrite(FilesystemBackend):
    def write(self, file_path, content):
        written = super().write(file_path, content)
        die_if_marked("in-write")
        return written

    def read(self, *args, **options):
        die_if_marked("in-read")
        return super().read(*args, **options)


def _pays_each(messages):
    orders = next(message.text for message in messages if isinstance(message, HumanMessage)).split()
    done = sum(isinstance(message, AIMessage) for message in messages)
    return call("pay", order=orders[done]) if done < len(orders) else recap(messages)


def _clerk(script=_pays_each, **options):
    model = ScriptedModel(script)
    return {"name": "clerk", "description": "Pays.", "system_prompt": "Pay.", "model": model, "tools": [pay], **options}


def _task(orders):
    return call("task", subagent_type="clerk", description=orders)


def sub_agent(db):
    agent = create_deep_agent(ScriptedModel([_task("A B"), recap]), subagents=[_clerk()])
    return durable(agent, checkpointer=db)


def _with_compiled(db, runnable):
    clerk = {"name": "clerk", "description": "Pays.", "runnable": runnable}
    return durable(create_deep_agent(ScriptedModel([_task("A B"), recap]), subagents=[clerk]), checkpointer=db)


def compiled_sub_agent(db):
    return _with_compiled(db, create_agent(ScriptedModel(_pays_each), [pay]))


def sub_agent_without_checkpoints(db):
    return _with_compiled(db, create_agent(ScriptedModel(_pays_each), [pay], checkpointer=False))


def sub_agent_that_is_no_graph(db):
    """As a client of a remote agent is. What it does is no tool call."""
    return _with_compiled(db, RunnableLambda(lambda state: {"messages": [AIMessage(pay.func("A") + pay.func("B"))]}))


def parallel_sub_agents(db):
    agent = create_deep_agent(ScriptedModel([[_task("A B"), _task("C D")], recap]), subagents=[_clerk()])
    return durable(agent, checkpointer=db)


def files_of_a_sub_agent(db):
    clerk = _clerk([WRITE, call("pay", order="A"), EDIT, "Done."])
    return durable(create_deep_agent(ScriptedModel([_task("A"), READ, recap]), subagents=[clerk]), checkpointer=db)


def _with_files(db, backend):
    model = ScriptedModel([WRITE, EDIT, call("pay", order="A"), READ, recap])
    return durable(create_deep_agent(model, [pay], backend=backend, middleware=[DiesAfterACall()]), checkpointer=db)


def files_in_state(db):
    return _with_files(db, StateBackend())


def files_by_route(db):
    return _with_files(db, CompositeBackend(StateBackend(), {"/disk/": FilesystemBackend("desk", virtual_mode=True)}))


def files_in_a_folder(db):
    Path("desk").mkdir(exist_ok=True)
    return _with_files(db, DiesAfterAWrite("desk", virtual_mode=True))


def file_beside_a_payment(db):
    agent = create_deep_agent(ScriptedModel([[WRITE, call("pay", order="A")], READ, recap]), [pay])
    return durable(agent, checkpointer=db, policies={"pay": {"approval": True}})


def shell(db):
    """The second command kills the process that started it, which is this one."""
    script = [call("execute", command="echo A >> ledger; echo sent A")]
    script += [call("execute", command="echo B >> ledger; kill -9 $PPID"), recap]
    return durable(create_deep_agent(ScriptedModel(script), backend=LocalShellBackend(Path.cwd())), checkpointer=db)


def todos(db):
    def plan(status):
        return call("write_todos", todos=[{"content": "Pay A", "status": status}])

    model = ScriptedModel([plan("in_progress"), call("pay", order="A"), plan("completed"), "Done."])
    agent = create_deep_agent(model, [pay], middleware=[DiesAfterACall(), TodoListMiddleware()])
    return durable(agent, checkpointer=db)


def review_in_main_agent(db):
    agent = create_deep_agent(ScriptedModel(_pays_each), [pay], interrupt_on={"pay": True})
    return durable(agent, checkpointer=db)


def review_in_sub_agent(db):
    agent = create_deep_agent(ScriptedModel([_task("A B"), recap]), subagents=[_clerk(interrupt_on={"pay": True})])
    return durable(agent, checkpointer=db)


def with_policies(db):
    model = ScriptedModel([call("execute", command="echo A >> ledger"), _task("B"), recap])
    backend = LocalShellBackend(Path.cwd())
    agent = create_deep_agent(model, subagents=[_clerk()], backend=backend, middleware=[TodoListMiddleware()])
    names = ["execute", "task", "pay", "write_todos", "ls", "read_file", "write_file", "edit_file", "glob", "grep"]
    return durable(agent, checkpointer=db, policies={name: {"approval": True} for name in names})


def _pays_each_since_it_was_last_asked(messages):
    """Its provider fails once, after the payments."""
    last_asked = max(place for place, message in enumerate(messages) if isinstance(message, HumanMessage))
    reply = _pays_each(messages[last_asked:])
    if isinstance(reply, str) and not Path("has-failed").exists():
        Path("has-failed").touch()
        raise RuntimeError("overloaded")
    return reply


def retried_task(db):
    model, clerk = ScriptedModel([_task("A B"), recap]), _clerk(_pays_each_since_it_was_last_asked)
    agent = create_deep_agent(model, subagents=[clerk], middleware=[ToolRetryMiddleware(initial_delay=0)])
    return durable(agent, checkpointer=db)


def _asks_before_b(db, clerk):
    model = ScriptedModel(lambda messages: _task("A B") if messages[-1].type == "human" else recap(messages))
    policies = {"pay": {"approval": lambda args: args["order"] == "B"}}
    return durable(create_deep_agent(model, [pay], subagents=[clerk]), checkpointer=db, policies=policies)


def asks_before_b(db):
    return _asks_before_b(db, _clerk())


def with_its_clerk_renamed(db):
    return _asks_before_b(db, _clerk(name="teller"))


def with_a_clerk_that_cannot_pay(db):
    return _asks_before_b(db, _clerk(tools=[]))
