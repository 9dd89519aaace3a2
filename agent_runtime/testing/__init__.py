"""Testing agents offline."""

from agent_runtime.testing.scripted_model import ScriptedModel, ScriptExhausted

__all__ = ["ScriptExhausted", "ScriptedModel"]
