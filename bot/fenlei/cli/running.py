"""`fenlei run` and `fenlei chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from fenlei.catalogue import Phrase
from fenlei.cli import common

if TYPE_CHECKING:
    from fenlei.settings import Settings


def run() -> None:
    """Start the bot. With no token, say how to get one and open the console."""
    settings = common.settings()
    if settings.token is None:
        common.say(Phrase("token-missing"))
        print()
        return chat()
    import asyncio

    from fenlei.cli.tuning import tune_process

    tune_process()
    from fenlei.standalone.logs import configure_logging

    configure_logging(settings)
    with common.database_errors(settings):
        return asyncio.run(_serve(settings))


def chat() -> None:
    """Talk to the bot in the terminal, as its owner. Needs no token."""
    from anyio.from_thread import start_blocking_portal

    from fenlei.standalone.console import Console
    from fenlei.standalone.logs import configure_logging

    settings = common.settings()
    configure_logging(settings, "WARNING")
    console = Console(settings, lambda text: print(text, flush=True), common.language())
    with (
        common.database_errors(settings),
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(console.opened()),
        suppress(KeyboardInterrupt),
    ):
        print(console.greeting(), flush=True)
        for line in _typed_lines() if sys.stdin.isatty() else common.input_lines():
            if line.strip():
                portal.call(console.say, line.strip())


async def _serve(settings: "Settings") -> None:
    import asyncio
    import signal

    from fenlei.cli.tuning import keep_returning_memory
    from fenlei.standalone import Standalone

    bot = Standalone(settings)
    loop = asyncio.get_running_loop()

    def stop(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second signal does not wait.
        loop.call_soon_threadsafe(bot.stop)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    async with bot:
        trimming = asyncio.create_task(keep_returning_memory())
        await bot.wait()
        trimming.cancel()


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` editing and history.
    with suppress(EOFError):
        while True:
            yield input("\n> ")
    print()
