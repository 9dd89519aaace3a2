"""Tools from a folder. An observer may search the customers, and only an admin may change one."""

import os
from pathlib import Path

from sqlalchemy import create_engine, text

from agent_runtime import Agent
from agent_runtime.registry import ToolRegistry

customers = create_engine("sqlite:///customers.db")  # Made in the working folder, with invented firms.
with customers.begin() as db:
    db.execute(text("CREATE TABLE IF NOT EXISTS customers (id INTEGER PRIMARY KEY, name, city, credit_limit)"))
    db.execute(
        text(
            "INSERT OR IGNORE INTO customers VALUES (1, 'Sample Bakery', 'Lyon', 500), (2, 'Sample Tools', 'Graz', 900)"
        )
    )

tools = ToolRegistry(resources={"crm": customers})
tools.load(Path(__file__).parent / "tools")

agent = Agent(os.environ.get("MODEL", "openai:gpt-5-mini"), tools, name="customer_search")
