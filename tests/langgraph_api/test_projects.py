"""Reading langgraph.json."""

import json
import sys
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from agent_runtime import Principal, Runs
from agent_runtime.server import create_app
from tests.support.cli import Cli

GRAPH = """
import os
from langgraph.graph import START, MessagesState, StateGraph
from .words import WORD

print("loaded")

async def say(state):
    return {"messages": [("ai", f"{WORD} {os.environ['WHO']}")]}

graph = StateGraph(MessagesState).add_node(say).add_edge(START, "say").compile()

def make(config):
    return graph if config["configurable"]["thread_id"] else None

def make_with_both(runtime, cfg):
    return make(cfg)
"""


def write(**more):
    files = {"__init__.py": "from shop.graph import graph\n", "words.py": "WORD = 'Hello'\n", "graph.py": GRAPH}
    Path("app/src/shop").mkdir(parents=True)
    for name, text in files.items():
        Path("app/src/shop", name).write_text(text)
    Path("app/.env").write_text("\ufeffWHO=Zoë\r\nAGENT_RUNTIME_DB=named.db\r\n")
    graphs = {"shop": "./src/shop/graph.py:graph", "made": {"path": "shop.graph:make", "description": "Made anew."}}
    Path("app/langgraph.json").write_text(
        json.dumps({"dependencies": ["."], "graphs": graphs, "env": ".env"} | more, indent=1)
    )


@pytest.mark.parametrize("graph", ["shop", "made"])
def test_a_graph_in_a_package_runs_with_its_env_file_from_any_folder(tmp_path, graph):
    write(image_distro="wolfi")

    done = Cli(tmp_path)("run", f"app/langgraph.json:{graph}", "Hi", "--json")

    assert (done.code, done.err.count("loaded")) == (0, 1)
    assert "this has no effect: image_distro" in done.err
    assert [(run.name, run.messages[-1].text) for run in Runs("named.db").list()] == [(graph, "Hello Zoë")]


def test_a_function_that_makes_a_graph_may_take_its_runtime_first(tmp_path):
    write(graphs={"both": "shop.graph:make_with_both"})

    assert Cli(tmp_path)("run", "app/langgraph.json:both", "Hi").code == 0
    assert [run.messages[-1].text for run in Runs("named.db").list()] == ["Hello Zoë"]


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({"auth": {"path": "./auth.py:auth"}}, "line 13: 'auth' is not supported. Say who may call with"),
        ({"store": {"index": {"dims": 3}}}, "'store' is not supported"),
        ({"http": {"app": "./web.py:app"}}, "'http.app' is not supported"),
        ({"http": {"cors": {"allow_origin_regex": ".*"}}}, "'http.cors.allow_origin_regex' is not supported"),
        ({"http": {"cors": {"allow_origins": ["*"]}}}, "'*' is no origin"),
        ({"envs": {}}, "'envs' is not supported. Did you mean 'env'?"),
        ({"graphs": {}}, "names no graphs"),
        ({"graphs": {"a": "./src/graph.ts:graph"}}, "is in JavaScript"),
        ({"graphs": {"a": "./lost.py:graph"}}, "There is no file"),
        ({"graphs": {"a": "./src/shop/graph.py:lost"}}, "has nothing named 'lost'"),
        ({"graphs": {"a": "./src/shop/words.py:WORD"}}, "is a str, not a graph"),
    ],
)
def test_what_cannot_be_served_is_refused_by_name(tmp_path, more, said):
    write(**more)

    done = Cli(tmp_path)("serve", "app/langgraph.json", "--port", 0)

    assert (done.code, said in " ".join(done.err.split())) == (2, True), done.err


def test_a_project_is_served_inside_another_app_with_its_auth(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("SHOP_NAME", "Mine")
    project = {"graphs": {"steps": "tests.support.served_graphs:steps"}, "env": {"SHOP_NAME": "The file's"}}
    Path("langgraph.json").write_text(json.dumps(project))
    agents = create_app("langgraph.json", auth=lambda request: Principal("ann"))
    outer = FastAPI(lifespan=agents.lifespan)
    outer.mount("/agents", agents)

    with TestClient(outer) as client:
        answer = client.post("/agents/runs/wait", json={"assistant_id": "steps", "input": {"do": "tell"}})
        again = client.get(f"/agents{answer.headers['Location']}")

    assert answer.json()["steps"] == again.json()["steps"] == [["none", None, "Mine"], "last"]
