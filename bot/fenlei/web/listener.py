"""Serving an ASGI application with uvicorn, inside the bot's own event loop."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp

from fenlei.catalogue import Refusal
from fenlei.settings import Address

_log = logging.getLogger(__name__)

_CONNECTIONS = 500
_GRACE_SECONDS = 5


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to the bot, which stops this once its own work is done."""
        yield


@asynccontextmanager
async def listening(app: ASGIApp, address: Address, setting: str) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        limit_concurrency=_CONNECTIONS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    with _bind(address, setting) as bound:
        server = _Server(config)
        serving = asyncio.create_task(server.serve([bound]))
        _log.info("Listening on %s, port %d (%s)", *address, setting)
        try:
            yield
        finally:
            server.should_exit = True
            await serving


def _bind(address: Address, setting: str) -> socket.socket:
    """Left to itself, uvicorn ends the process when it cannot have its port."""
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        bound = socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error.strerror)
        raise Refusal("cannot-listen", **address._asdict(), cause=cause, setting=setting) from None
    # Connections inherit this. Without it, each answer's body would wait 40 ms behind its head.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound
