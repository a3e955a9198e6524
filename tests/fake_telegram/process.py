"""A bot in a process of its own, pointed at the fake."""

import asyncio
import codecs
import os
import signal
import sys
from contextlib import suppress

FENLEI_RUN = (sys.executable, "-m", "fenlei", "run")


class BotProcess:
    """Runs until the block ends. Each setting becomes a FENLEI_ variable, and None unsets one.

    The fake cannot see when such a bot is idle, so wait for its work with `telegram.until`.
    """

    def __init__(self, telegram, command=FENLEI_RUN, *, cwd=None, env=None, **settings):
        self.output = ""  # Standard output and error together, across restarts.
        self.settings = {"token": telegram.token, "api_url": telegram.url, **settings}
        self._telegram = telegram
        self._command = command
        self._cwd = cwd
        self._env = env or {}
        self._process = None
        self._reader = None

    async def __aenter__(self):
        try:
            return await self.start()
        except BaseException:
            await self.kill()
            raise

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self._process.pid

    async def start(self):
        """Launch it, and wait until it asks for updates."""
        since = len(self._telegram.calls)
        await self.launch()
        listening = asyncio.create_task(self._telegram.listening(since))
        await asyncio.wait([listening, self._reader], return_when=asyncio.FIRST_COMPLETED)
        ready = listening.done() and not listening.exception()
        listening.cancel()
        assert ready, f"the bot did not start listening. Its output:\n{self.output}"
        return self

    async def launch(self):
        self._process = await asyncio.create_subprocess_exec(
            *self._command,
            cwd=self._cwd,
            env=self._environment(),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reader = asyncio.create_task(self._read())

    async def run(self):
        """Run a command that ends by itself, and return its exit status."""
        await self.launch()
        return await self.exited()

    async def kill(self):
        return await self._signal(signal.SIGKILL)

    async def terminate(self):
        return await self._signal(signal.SIGTERM)

    async def exited(self):
        """Wait for the exit status. A process that overstays is killed, and fails the test."""
        done, _ = await asyncio.wait([self._reader], timeout=self._telegram.patience_seconds)
        if not done:
            self._process.kill()
        status = await self._process.wait()
        assert done, f"the bot did not exit. Its output:\n{self.output}"
        return status

    async def _signal(self, number):
        if self._process is None:
            return None
        with suppress(ProcessLookupError):
            self._process.send_signal(number)
        return await self.exited()

    async def _read(self):
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while chunk := await self._process.stdout.read(2**16):
            self.output += decoder.decode(chunk)
            self._telegram.changes.announce()
        await self._process.wait()

    def _environment(self):
        inherited = {name: value for name, value in os.environ.items() if not is_personal(name)}
        settings = {
            f"FENLEI_{name.upper()}": _variable(value)
            for name, value in self.settings.items()
            if value is not None
        }
        return {**inherited, "PYTHONUNBUFFERED": "1", **settings, **self._env}


def is_personal(variable):
    """Whether an environment variable could lead a test to a real bot, database or proxy."""
    name = variable.upper()
    is_setting = name.startswith("FENLEI_") and not name.startswith("FENLEI_TEST_")
    return is_setting or name.endswith("_PROXY")


def _variable(value):
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
