"""Progress bars on standard error, with rate and time left."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tqdm import tqdm

log = logging.getLogger(__name__)

LINE_SECONDS = 15

Advance = Callable[[float], object]


@dataclass(eq=False)
class Meter:
    description: str
    total: float | None
    unit: str
    done: float = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def percent(self) -> float:
        return min(100, 100 * self.done / self.total) if self.total else 0

    def __str__(self) -> str:
        state = "{percentage:.0f}%, {remaining} left" if self.total else "{n_fmt} so far"
        return tqdm.format_meter(
            self.done,
            self.total or 0,
            time.monotonic() - self.started,
            prefix=self.description,
            unit=self.unit,
            unit_scale=True,
            bar_format="{desc}: " + state + ", {rate_noinv_fmt}",
        )


# The work under way, innermost last. A flow mirrors it in its progress artifact.
meters: list[Meter] = []


@contextmanager
def progress(description: str, total: float | None, unit: str) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done. Short steps show nothing."""
    meter = Meter(description, total, unit)
    # A log file would keep every redraw, so there the bar gives way to a line now and then.
    bar = tqdm(desc=description, total=total, unit=unit, unit_scale=True, delay=1, disable=None)
    line_due: float = LINE_SECONDS

    def advance(amount: float) -> None:
        nonlocal line_due
        meter.done += amount
        bar.update(amount)
        if bar.disable and (elapsed := time.monotonic() - meter.started) >= line_due:
            log.info("%s", str(meter))
            line_due = elapsed + max(LINE_SECONDS, elapsed / 4)

    meters.append(meter)
    try:
        yield advance
    finally:
        meters.remove(meter)
        bar.close()
