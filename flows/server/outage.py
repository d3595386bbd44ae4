"""How a command sits out a restart of `kotovec serve`."""

import time

import httpx

PATIENCE_SECONDS = 15


class PatientTransport(httpx.BaseTransport):
    """Waits once for each outage, where Prefect's client would wait again for each request."""

    def __init__(self) -> None:
        self._transport = httpx.HTTPTransport()
        self._away_since: float | None = None

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        while True:
            try:
                response = self._transport.handle_request(request)
            except httpx.ConnectError as error:
                since = self._away_since = self._away_since or time.monotonic()
                if time.monotonic() - since > PATIENCE_SECONDS:
                    # Unlike its subclasses, this error is not retried.
                    raise httpx.NetworkError(str(error)) from error
                time.sleep(0.2)
            else:
                self._away_since = None
                return response

    def close(self) -> None:
        self._transport.close()
