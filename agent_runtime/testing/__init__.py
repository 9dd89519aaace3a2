"""Testing agents: offline, and through crashes."""

from agent_runtime.testing.crashes.campaign import crash_test
from agent_runtime.testing.scripted_model import ScriptedModel, ScriptExhausted

__all__ = ["ScriptExhausted", "ScriptedModel", "crash_test"]
