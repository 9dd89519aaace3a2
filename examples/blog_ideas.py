"""A tool that is only a prompt. With no `llm` in its conf, it uses the agent's model."""

import os

from agent_runtime import Agent

blog_ideas = {
    "name": "blog_ideas",
    "description": "Suggest titles for blog posts about a topic.",
    "class": "PromptTool",
    "conf": {"prompt_template": "Suggest {count} titles for blog posts about {topic}, one on each line."},
    "params": [
        {"name": "topic", "type": "string"},
        {"name": "count", "type": "int", "minimum": 1, "maximum": 10, "default": 3},
    ],
}

agent = Agent(os.environ.get("MODEL", "openai:gpt-5-mini"), [blog_ideas], name="blog_ideas")
