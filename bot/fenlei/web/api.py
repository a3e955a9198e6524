"""The JSON API: classify, teach and forget."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from fenlei import limits
from fenlei.naming import within_limit
from fenlei.service import Service
from fenlei.web.errors import BODY_BYTES, Problem
from fenlei.web.guards import bounded, is_secret

_bearer = HTTPBearer(auto_error=False, description="The value of FENLEI_HTTP_KEY.")


class Text(BaseModel, extra="forbid", strict=True):
    text: str = Field(description=f"Up to {limits.TEXT_CHARACTERS:,} characters.")
    chat: int | None = Field(
        None, ge=-(2**53), le=-1, description="A group's id. Default: the shared layer."
    )


class Example(Text):
    category: str = Field(description=f"Up to {limits.CATEGORY_CHARACTERS} characters.")


class Verdict(BaseModel):
    label: str | None = Field(description="The category, or null for unknown.")
    confidence: float = Field(description="The top category's probability.")
    scores: dict[str, float] = Field(description="Each category's probability, best first.")


class Taught(BaseModel):
    category: str = Field(description="As the layer spells it.")
    previous: str | None = Field(description="The text's category before, if it had one.")
    examples: int = Field(description="How many examples the category has now.")


class Forgotten(BaseModel):
    category: str | None = Field(description="Where the text was, or null if it was not taught.")


def api_router(service: Service) -> APIRouter:
    router = APIRouter(
        prefix="/v1",
        route_class=_guarded_route(service.settings.http_key),
        dependencies=[Depends(_bearer)],
        responses={status: {"model": Problem} for status in (400, 401, 403, 413, 422, 503)},
    )

    @router.post("/classify", operation_id="classify")
    async def classify(body: Text) -> Verdict:
        """Label a text. Nothing is stored."""
        verdict = await service.classify(within_limit(body.text), body.chat)
        return Verdict(label=verdict.label, confidence=verdict.confidence, scores=verdict.scores)

    @router.post("/teach", operation_id="teach")
    async def teach(body: Example) -> Taught:
        """Store an example, or move it to another category. Safe to repeat."""
        taught = await service.teach(body.category, body.text, body.chat)
        return Taught(category=taught.category, previous=taught.previous, examples=taught.size)

    @router.post("/forget", operation_id="forget")
    async def forget(body: Text) -> Forgotten:
        """Delete an example for good. Safe to repeat."""
        return Forgotten(category=await service.forget(body.text, body.chat))

    return router


def _guarded_route(key: str | None) -> type[APIRoute]:
    class GuardedRoute(APIRoute):
        """Checks the key itself, since FastAPI reads the body before it runs dependencies."""

        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                await _check_key(request, key)
                return await handle(bounded(request, BODY_BYTES))

            return guarded

    return GuardedRoute


async def _check_key(request: Request, key: str | None) -> None:
    if key is None:
        raise HTTPException(HTTPStatus.FORBIDDEN)
    given = await _bearer(request)
    if given is None or not is_secret(given.credentials, key):
        raise HTTPException(HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
