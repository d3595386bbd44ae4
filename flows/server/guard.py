"""Keeps web pages and other users away from the API, and the server away from other hosts."""

import os
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from kotovec.web import peers
from kotovec.web.hosts import PASSWORD_VARIABLE, REFUSAL, is_foreign

_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
_OTHER_USER = (
    "Only the user who started this server may use it. To let others in, start it with a "
    f"password in {PASSWORD_VARIABLE}."
)


def guarded(app: ASGIApp, listener: socket.socket, *, has_password: bool) -> ASGIApp:
    checks_user = not has_password and peers.can_tell(listener)

    def refusal(scope: Scope) -> ASGIApp | None:
        # CORS alone only hides answers: a foreign page could still create and start a deployment.
        if is_foreign(Headers(scope=scope), has_password=has_password):
            return _refuse(scope, REFUSAL, 403)
        if checks_user and peers.user_of(scope["client"], scope["server"]) not in (0, os.geteuid()):
            return _refuse(scope, _OTHER_USER, 403)
        if scope["path"].startswith("/api/collections/views/"):
            return _refuse(scope, "Prefect would fetch this catalogue from GitHub.", 404)
        return None

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = _POLICY
            await send(message)

        answer = app if scope["type"] == "lifespan" else refusal(scope) or app
        await answer(scope, receive, send_with_policy)

    return guard


def _refuse(scope: Scope, reason: str, status: int) -> ASGIApp:
    return WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse(reason, status)
