"""ag-ui-langgraph."""

import socket
from pathlib import Path

import uvicorn
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, ToolMessage

from agent_runtime import durable
from agent_runtime.testing import ScriptedModel
from tests.others.programs.shop import call, pay


def _pays_what_is_asked(messages):
    if isinstance(messages[-1], ToolMessage):
        return f"Result: {messages[-1].text}"
    return call("pay", order=[one for one in messages if isinstance(one, HumanMessage)][-1].text.split()[-1])


def cashier(db):
    agent = create_agent(ScriptedModel(_pays_what_is_asked), [pay])
    return durable(agent, checkpointer=db, policies={"pay": {"approval": lambda args: args["order"] == "BIG"}})


def serve(graph):
    app = FastAPI()
    add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="cashier", graph=graph, emit_interrupt_outcome=True))
    listener = socket.create_server(("127.0.0.1", 0))
    Path("port.new").write_text(str(listener.getsockname()[1]))
    Path("port.new").rename("port")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
