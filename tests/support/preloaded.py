"""What the fork server loads, so that each process it starts need not."""

import gc
from importlib import import_module

for name in (
    "tests.support.clock",
    "tests.support.shop",
    "agent_runtime.cli.main",
    "agent_runtime.server.serving",
    "agent_runtime.workers.procrastinate_worker",
    "langchain_openai",
    "openai.resources",
    "pytest",
    "rich.console",
    "sqlalchemy.dialects.postgresql.psycopg",
):
    import_module(name)

gc.freeze()  # A child's collector would otherwise touch, and so copy, every page.
