"""The weather of a city in two REST calls, with no handler: find the place, then ask for its forecast."""

import os

from agent_runtime import Agent

find_city = {
    "name": "find_city",
    "description": "Find a city's latitude and longitude.",
    "class": "HTTPTool",
    "conf": {
        "url": os.environ.get("GEOCODING_URL", "https://geocoding-api.open-meteo.com") + "/v1/search",
        "params": {"name": "{{city}}", "count": 1},
    },
    "params": [{"name": "city", "type": "string"}],
}
current_weather = {
    "name": "current_weather",
    "description": "The weather now at a latitude and longitude.",
    "class": "HTTPTool",
    "conf": {
        "url": os.environ.get("FORECAST_URL", "https://api.open-meteo.com") + "/v1/forecast",
        "params": {"latitude": "{{latitude}}", "longitude": "{{longitude}}", "current": "temperature_2m,precipitation"},
    },
    "params": [
        {"name": "latitude", "type": "number", "minimum": -90, "maximum": 90},
        {"name": "longitude", "type": "number", "minimum": -180, "maximum": 180},
    ],
}

agent = Agent(os.environ.get("MODEL", "openai:gpt-5-mini"), [find_city, current_weather], name="weather")
