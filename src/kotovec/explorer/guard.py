"""Refuses other sites and users, wrong passwords and outsize requests before the API sees them."""

import base64
import os
import secrets
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kotovec.web import peers
from kotovec.web.hosts import PASSWORD_VARIABLE, REFUSAL, is_foreign

MAX_BODY_BYTES = 4_000_000

# Even text that did become markup could run no script and load nothing.
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def guarded(app: ASGIApp, listener: socket.socket, password: str | None) -> ASGIApp:
    checks_user = not password and peers.can_tell(listener)

    def refusal_of(scope: Scope) -> Response | None:
        if checks_user and peers.user_of(scope["client"], scope["server"]) not in (0, os.geteuid()):
            return failure(403, f"To let other users in, set a password in {PASSWORD_VARIABLE}.")
        return _refusal(Headers(scope=scope), password)

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = refusal_of(scope) if scope["type"] == "http" else None
        await (refusal or app)(scope, receive, send_with_headers)

    return guard


def failure(status: int, message: str, version: str | None = None) -> Response:
    return JSONResponse({"version": version, "detail": message}, status)


def _refusal(headers: Headers, password: str | None) -> Response | None:
    if is_foreign(headers, has_password=bool(password)):
        return failure(403, REFUSAL)
    if password and not secrets.compare_digest(_offered(headers), password.encode()):
        response = failure(401, "Give the password by HTTP Basic authentication, as any user.")
        response.headers["www-authenticate"] = 'Basic realm="kotovec", charset="UTF-8"'
        return response
    if "transfer-encoding" in headers:
        return failure(411, "Send the request whole, with a Content-Length.")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return failure(413, f"A request may have {MAX_BODY_BYTES:,} bytes. Split the batch.")
    return None


def _offered(headers: Headers) -> bytes:
    try:
        credentials = base64.b64decode(headers.get("authorization", "").partition(" ")[2])
    except ValueError:
        return b""
    return credentials.partition(b":")[2]
