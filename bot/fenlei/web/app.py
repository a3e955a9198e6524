"""The HTTP listener's application: health, metrics and the JSON API."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from typing import Literal

from fastapi import FastAPI, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from fenlei.plugin import Fenlei
from fenlei.web.api import api_router
from fenlei.web.errors import explain_errors
from fenlei.web.metrics import registry_for
from fenlei_storage import Unavailable
from fenlei_storage.health import try_reading

_PROBE_SECONDS = 3

Status = Literal["ok", "no-database", "no-telegram", "stalled"]


class Health(BaseModel):
    status: Status
    role: Literal["active", "standby"]


def build_app(plugin: Fenlei, is_cut_off: Callable[[], bool]) -> FastAPI:
    # FastAPI's pages of documentation load their scripts from other hosts.
    app = FastAPI(title="Fenlei", version=version("fenlei"), docs_url=None, redoc_url=None)
    app.include_router(api_router(plugin.service))
    explain_errors(app)
    registry = registry_for(plugin)

    @app.get("/health", operation_id="health", responses={503: {"model": Health}})
    async def health(response: Response) -> Health:
        """Whether this process can do its work."""
        if (status := await _status(plugin, is_cut_off())) != "ok":
            response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
        return Health(status=status, role="active" if plugin.session else "standby")

    @app.get("/metrics", operation_id="metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return app


async def _status(plugin: Fenlei, is_cut_off: bool) -> Status:
    try:
        await asyncio.wait_for(try_reading(plugin.service.database), _PROBE_SECONDS)
    except (Unavailable, TimeoutError):
        return "no-database"
    if is_cut_off:
        return "no-telegram"
    return "stalled" if plugin.session and plugin.session.dispatcher.stalled else "ok"
