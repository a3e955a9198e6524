"""A stand-in for the Telegram Bot API on loopback, and people and groups to talk through it.

async with FakeTelegram() as telegram:
    ...  # start a bot with telegram.token and telegram.url
    reply = await Person(telegram, "Member").says("/start")
"""

from .api import FakeTelegram
from .groups import Group
from .people import Person
from .process import BotProcess

__all__ = ["BotProcess", "FakeTelegram", "Group", "Person"]
