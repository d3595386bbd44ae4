"""Puts the API and the page together, and serves them."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from threadpoolctl import threadpool_limits

from kotovec.errors import KotovecError
from kotovec.explorer import maps, queries, versions, words
from kotovec.explorer.guard import MAX_BODY_BYTES, failure, guarded
from kotovec.explorer.library import Library
from kotovec.storage.workspace import Workspace
from kotovec.web.listening import answering, reachable_at, url_of

_ABOUT = f"""Read-only. Every answer names the version that gave it. A request may have \
{MAX_BODY_BYTES:,} bytes, {queries.MAX_WORDS:,} words or pairs of {queries.MAX_WORD_CHARACTERS} \
characters, {queries.MAX_NEIGHBOURS} neighbours a word, or {queries.MAX_TEXTS} texts of \
{queries.MAX_TEXT_CHARACTERS:,} characters."""


@contextmanager
def exploring(workspace: Workspace, listener: socket.socket, password: str | None) -> Iterator[str]:
    """Serves on a thread while the block runs, and gives the page's address."""
    app = guarded(create_app(workspace), listener, password)
    # Requests already run side by side, and BLAS's own threads would only spin in their way.
    with (
        threadpool_limits(1, "blas"),
        answering(app, listener, "The explorer did not start. Try another --host or --port."),
    ):
        yield url_of(*reachable_at(listener))


def create_app(workspace: Workspace) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="kotovec",
        version=version("kotovec"),
        description=_ABOUT,
        docs_url=None,
        redoc_url=None,
    )
    app.state.library = Library(workspace)
    for module in (queries, words, versions, maps):
        app.include_router(module.router, prefix="/api")

    @app.exception_handler(KotovecError)
    async def explain(request: Request, error: KotovecError) -> Response:
        status = 404 if isinstance(error, KeyError) else 400
        return failure(status, str(error), getattr(request.state, "version", None))

    @app.exception_handler(RequestValidationError)
    async def explain_briefly(_: Request, error: RequestValidationError) -> Response:
        """FastAPI's own answer would send the whole request back."""
        first = error.errors()[0]
        return failure(422, f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}.")

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
