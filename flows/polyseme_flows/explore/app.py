"""The web application: the page's files, its guard, and errors as plain messages."""

import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from polyseme.errors import InputError, PolysemeError, UnavailableError
from polyseme_flows.explore.guard import HEADERS, Guard
from polyseme_flows.explore.jobs import Pending
from polyseme_flows.explore.library import Library
from polyseme_flows.explore.routes import routes

PAGE = Path(__file__).with_name("static")
#: A selection of two million uses fits.
_MOST_BYTES = 20_000_000


def application(library: Library, guard: Guard) -> FastAPI:
    app = FastAPI(openapi_url=None, max_body_size=_MOST_BYTES)

    @app.middleware("http")
    async def guarded(
        request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        refusal = guard.refusal(request.scope["path"], request.headers)
        response = _message(*refusal) if refusal else await answer(request)
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(Pending)
    def pending(_: Request, waiting: Pending) -> Response:
        return JSONResponse(waiting.progress._asdict(), 202)

    @app.exception_handler(PolysemeError)
    def failed(_: Request, error: PolysemeError) -> Response:
        lost = isinstance(error, UnavailableError)
        return _message(503 if lost else 400 if isinstance(error, InputError) else 500, str(error))

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _message(400, f"the request's {first['loc'][-1]} cannot be used: {first['msg']}")

    @app.get("/health")
    async def health() -> str:
        return "ok"

    app.include_router(routes(library), prefix="/api")
    # Windows' registry may say otherwise, and a browser would then not run the page.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


def _message(status: int, text: str) -> Response:
    return JSONResponse({"message": text}, status)
