import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kotovec.word2vec.position import Position


def checkpointed(
    steps: Iterator[Position], save: Callable[[Position], None], seconds: float
) -> Iterator[Position]:
    """Pass `steps` on, saving every so many `seconds` and when the run is cancelled."""
    saved_at = time.monotonic()
    while True:
        with _signals_put_off() as signals:
            if (reached := next(steps, None)) is None:
                return
            if signals or time.monotonic() - saved_at >= seconds:
                save(reached)
                saved_at = time.monotonic()
        yield reached


@contextmanager
def _signals_put_off() -> Iterator[list[int]]:
    """A cancellation waits for the block, so that it finds the weights whole and can save them."""
    received: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in ((signal.SIGINT, signal.SIGTERM) if on_main_thread else ())
    }
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
