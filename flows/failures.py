"""Turns whatever stops a flow into one message."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from prefect import get_client
from prefect.exceptions import Abort, TerminationSignal

from kotovec.errors import DISK_FULL, KotovecError, message_of
from kotovec.storage.workspace import Workspace


def check_server() -> None:
    with get_client(sync_client=True) as client:
        try:
            client.read_flows(limit=1)
        except httpx.HTTPError as error:
            raise KotovecError(
                f"Prefect's server at {client.api_url} does not answer or refuses us "
                f"({str(error).partition(chr(10))[0]}). Start it, check PREFECT_API_KEY or "
                "PREFECT_API_AUTH_STRING, or unset PREFECT_API_URL to run without it."
            ) from None


def explain(error: Exception) -> str:
    if isinstance(error, KotovecError | OSError):
        return message_of(error)
    return (
        f"Unexpected {type(error).__name__}: {error}. What was stored is safe, so try again. "
        "The run's log in the Prefect UI (`kotovec serve`) has the traceback."
    )


@contextmanager
def as_one_message(workspace: Workspace) -> Iterator[None]:
    try:
        yield
    except KotovecError:
        raise
    except (Abort, TerminationSignal) as signal:
        if isinstance(signal.__cause__, KeyboardInterrupt):
            raise signal.__cause__ from None
        raise KotovecError("Cancelled. The next run goes on where this one stopped.") from None
    except httpx.TransportError as error:
        raise KotovecError(
            "Prefect's server went away. The steps that finished are stored; "
            "run the command again if any are left."
        ) from error
    except Exception as error:
        raise KotovecError(DISK_FULL if workspace.is_out_of_space else explain(error)) from error
