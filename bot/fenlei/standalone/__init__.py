"""The plugin's own hosts: the bot that runs by itself, and the console."""

from fenlei.standalone.bot import Standalone

__all__ = ["Standalone"]
