"""A PostgreSQL server of a test's own, which it is free to crash."""

import asyncio
import os
import shutil
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.standalone.listeners import free_port

_USER = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.


@asynccontextmanager
async def private_server():
    with TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)
        server = Server(folder)
        await server.create()
        await server.start()
        try:
            yield server
        finally:
            await server.crash()


class Server:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self._programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"

    async def create(self):
        await self._control("init", "-o", "--auth=trust --username=postgres -E UTF8 --no-sync")

    async def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        await self._control("start", "--log=log", "-o", options)

    async def crash(self):
        """Stop without a checkpoint, so that the next start has to recover."""
        await self._control("stop", "--mode=immediate", check=False)

    async def _control(self, *arguments, check=True):
        command = [self._programs / "pg_ctl", "--pgdata=data", "--silent", *arguments]
        await asyncio.to_thread(subprocess.run, command, cwd=self._folder, user=_USER, check=check)
