"""A question in Chinese about weather, weekend and age. Of the calendar's 18 tools, the agent has three."""

import os

from agent_runtime import Agent
from agent_runtime.registry import ToolError, toolkits

SAMPLE_WEATHER = {"北京": "晴，18°C", "上海": "小雨，21°C"}


def weather(城市: str) -> str:
    """查询一个城市的天气（示例数据）。"""
    if 城市 not in SAMPLE_WEATHER:
        raise ToolError(f"示例数据里只有：{'、'.join(SAMPLE_WEATHER)}。")
    return SAMPLE_WEATHER[城市]


agent = Agent(
    os.environ.get("MODEL", "openai:gpt-5-mini"),
    [weather, toolkits.calendar().only("current_datetime", "is_weekend", "calculate_age")],
    system_prompt="请用中文回答。用户的时区是 Asia/Shanghai。",
    name="chinese_calendar",
)
