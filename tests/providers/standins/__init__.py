"""Loopback stand-ins for five model APIs. Each takes the same script, and enforces its documented rules."""

from tests.providers.standins.anthropic import Anthropic
from tests.providers.standins.bedrock import Bedrock
from tests.providers.standins.common import Fail, Say, call
from tests.providers.standins.gemini import Gemini
from tests.providers.standins.openai import ChatCompletions, Responses

ALL = [ChatCompletions, Responses, Anthropic, Bedrock, Gemini]

__all__ = ["ALL", "Anthropic", "Bedrock", "ChatCompletions", "Fail", "Gemini", "Responses", "Say", "call"]
