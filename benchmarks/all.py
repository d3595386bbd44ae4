"""Runs every benchmark, or the named ones, and then lists their ratios to their peers."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import gettempdir

from measure import arguments, print_table, stopwatch

HERE = Path(__file__).parent
# The arguments of each run of each script.
BENCHMARKS: dict[str, list[str]] = {
    "ingest": [""],
    "crawl": [""],
    "clean": [""],
    "tokenising": ["--compare"],
    "train_speed": [""],
    "train_scaling": [""],
    "quality": [""],
    "pipeline": [""],
    "updates": [
        "--recipe ja --gensim",
        "--recipe classic --gensim",
        "--recipe ja --batches 180",
        "--recipe classic --batches 180",
    ],
    "update_limits": ["scaling", "harm"],
    "queries": [""],
    "documents": ["--threads 1"],
    "trends": [""],
    "startup": [""],
    "year": [""],
    "commands": [""],
    "gpu": [""],
}
ONLY_BY_NAME = {"gpu"}


def run(name: str, data: Path, work: Path) -> tuple[str, bool]:
    """What the benchmark printed, and whether all its runs succeeded."""
    command = [sys.executable, HERE / f"{name}.py"]
    usage = subprocess.run([*command, "--help"], capture_output=True, text=True).stdout
    shared = [f"{flag}={work}" for flag in ("--work", "--tokens") if f"{flag} " in usage]
    output, succeeded = "", True
    for words in BENCHMARKS[name]:
        print(f"## {name} {words}\n", flush=True)
        result = subprocess.run(
            [*command, data, *words.split(), *shared], stdout=subprocess.PIPE, text=True
        )
        print(result.stdout, flush=True)
        output += f"## {name} {words}\n\n{result.stdout}\n"
        succeeded &= result.returncode == 0
    return output, succeeded


def ratios(output: str) -> Iterator[tuple[str, str]]:
    """The case and the figure, from every column of a table that is headed as a ratio."""
    for table in re.findall(r"(?:^\|.*\n)+", output, re.MULTILINE):
        header, _, *rows = (
            [c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines()
        )
        for column, title in enumerate(header):
            if re.search(r"\bratio\b|^times .*(speed|fast)", title, re.IGNORECASE):
                for row in rows:
                    if "".join(row[column : column + 1]) and not row[0].startswith("gensim"):
                        yield f"{header[0]}: {row[0]}", row[column]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(gettempdir(), "kotovec-benchmarks"),
        help="keeps prepared corpora, base models and each benchmark's output",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"There is no {min(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    work = options.work.resolve()
    (work / "results").mkdir(parents=True, exist_ok=True)
    summary, runs = [], []
    for name in options.names or [name for name in BENCHMARKS if name not in ONLY_BY_NAME]:
        with stopwatch() as cost:
            output, succeeded = run(name, options.data, work)
        (work / "results" / f"{name}.md").write_text(output, encoding="utf-8")
        summary += [(name, *found) for found in ratios(output)]
        runs.append((name, cost.seconds / 60, "done" if succeeded else "failed"))
    print("## Summary\n")
    print_table(["Benchmark", "Case", "Times the peer's speed"], summary)
    print_table(["Benchmark", "Minutes", "Outcome"], runs)
    sys.exit(any(outcome == "failed" for *_, outcome in runs))


if __name__ == "__main__":
    main()
