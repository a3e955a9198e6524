"""The Bot API's HTTP side: reads a call, records it, and answers."""

import inspect
import json
import time
from dataclasses import dataclass, field

from aiohttp import web

from .errors import ApiError
from .faults import Dropped
from .methods import METHODS

HOST = "127.0.0.1"

_UPLOAD_BYTES = 50 * 2**20
# A form carries these as they are, and every other parameter as JSON.
_STRINGS = {"callback_query_id", "caption", "file_id", "language_code", "secret_token", "text"}


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


@dataclass(slots=True)
class Call:
    method: str
    parameters: dict
    at: float = field(default_factory=time.monotonic)
    status: int | None = None  # None until it is answered.
    result: object = None
    error: str | None = None


class Server:
    def __init__(self, telegram):
        self.port = 0
        self.crashes = []
        self._telegram = telegram
        self._runner = None

    async def start(self):
        """Listen, on the same port as before if this is a restart."""
        app = web.Application(client_max_size=_UPLOAD_BYTES)
        app.router.add_route("*", "/bot{token}/{method}", self._serve_call)
        app.router.add_get("/file/bot{token}/files/{id}", self._serve_file)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, self.port).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self):
        """Go away as in an outage, cutting every connection."""
        runner, self._runner = self._runner, None
        if runner:
            for connection in runner.server.connections:
                if connection.transport:
                    connection.transport.abort()
            await runner.cleanup()

    async def _serve_call(self, request):
        call = Call(request.match_info["method"], await _parameters(request))
        return await self._answer(request, call, METHODS.get(call.method.lower(), _not_found))

    async def _serve_file(self, request):
        call = Call("download", {"file_id": request.match_info["id"]})
        return await self._answer(request, call, _download)

    async def _answer(self, request, call, method):
        self._telegram.calls.append(call)
        self._telegram.changes.announce()
        try:
            if request.match_info["token"] != self._telegram.token:
                raise ApiError(401, "Unauthorized")
            call.result, call.status = await self._perform(call, method), 200
        except ApiError as error:
            call.error, call.status = str(error), error.code
            return web.json_response(error.body, status=error.code)
        except Dropped:
            request.transport.abort()
            return web.Response()
        except Exception as crash:
            # The bot would take this for an outage, and the test might pass by accident.
            self.crashes.append(crash)
            raise
        finally:
            self._telegram.changes.announce()
        if isinstance(call.result, bytes):
            return web.Response(body=call.result)
        return web.json_response({"ok": True, "result": call.result})

    async def _perform(self, call, method):
        fault = next((fault for fault in self._telegram.faults if fault.catches(call)), None)
        if fault:
            fault.hits += 1
        if fault and not fault.applied:
            await fault.strike()
        result = method(self._telegram, **call.parameters)
        if inspect.isawaitable(result):
            result = await result
        if fault and fault.applied:
            self._telegram.changes.announce()
            await fault.strike()
        return result


async def _parameters(request):
    if request.content_type == "application/json":
        return await request.json()
    form = {**request.query, **await request.post()}
    return {name: _decoded(name, value) for name, value in form.items()}


def _decoded(name, value):
    if isinstance(value, web.FileField):
        with value.file:
            return Upload(value.filename, value.file.read())
    try:
        return value if name in _STRINGS else json.loads(value)
    except ValueError:
        return value


def _download(telegram, file_id):
    return telegram.files[file_id].data if file_id in telegram.files else _not_found(telegram)


def _not_found(telegram, **_):
    raise ApiError(404, "Not Found")
