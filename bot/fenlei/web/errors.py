"""Every error in one shape: a code for programs, and the cause and the cure for people."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from fenlei.catalogue import Phrase, Refusal, excerpt
from fenlei_storage import Unavailable

_log = logging.getLogger(__name__)

# Room for the longest text, even if each character is an escaped surrogate pair.
BODY_BYTES = 128 * 1024

_BY_STATUS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "http-key-wrong",
    HTTPStatus.FORBIDDEN: "http-api-off",
    HTTPStatus.NOT_FOUND: "http-no-route",
    HTTPStatus.METHOD_NOT_ALLOWED: "http-no-route",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "http-too-large",
}


class Problem(BaseModel):
    error: str = Field(description="A stable code.")
    message: str = Field(description="The cause and the cure. In Chinese for Accept-Language: zh.")


def explain_errors(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_turned_away)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(Refusal)(_refused)
    app.exception_handler(Unavailable)(_unavailable)


async def _turned_away(request: Request, error: HTTPException) -> JSONResponse:
    phrase = Phrase(_BY_STATUS.get(error.status_code, "http-not-json"), limit=BODY_BYTES)
    return _problem(request, error.status_code, phrase, error.headers)


async def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    if first["type"] == "json_invalid" or len(first["loc"]) < 2:
        return _problem(request, HTTPStatus.BAD_REQUEST, Phrase("http-not-json"))
    phrase = Phrase("http-field-wrong", field=excerpt(str(first["loc"][1])), cause=first["msg"])
    return _problem(request, HTTPStatus.UNPROCESSABLE_ENTITY, phrase)


async def _refused(request: Request, refusal: Refusal) -> JSONResponse:
    return _problem(request, HTTPStatus.UNPROCESSABLE_ENTITY, refusal.phrase)


async def _unavailable(request: Request, error: Unavailable) -> JSONResponse:
    _log.warning("An HTTP request found the database unavailable (%s)", error)
    phrase = Phrase("http-database-unavailable")
    return _problem(request, HTTPStatus.SERVICE_UNAVAILABLE, phrase, {"Retry-After": "5"})


def _problem(
    request: Request, status: int, phrase: Phrase, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    language = "zh" if request.headers.get("Accept-Language", "").startswith("zh") else "en"
    problem = Problem(error=phrase.key.removeprefix("http-"), message=phrase.plain(language))
    return JSONResponse(problem.model_dump(), status, headers)
