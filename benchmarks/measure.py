"""What every benchmark needs: the data folder, a stopwatch and a table."""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# Linux starts a child's peak memory at its parent's, so the parent must be a small one.
_TIMER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    peak_mb: float = 0


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=lambda path: Path(path).resolve(), help="the data folder")
    return parser


@contextmanager
def stopwatch() -> Iterator[Cost]:
    cost, start, cpu_start = Cost(), time.perf_counter(), time.process_time()
    yield cost
    cost.seconds, cost.cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start


def run_process(*command: object) -> Cost:
    """Time a whole process. Its peak memory is that of the largest process in its tree."""
    timer = [sys.executable, "-S", "-c", _TIMER, *map(str, command)]
    return Cost(*map(float, subprocess.check_output(timer).split()))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(_cell, row)), "|")
    print(flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)
