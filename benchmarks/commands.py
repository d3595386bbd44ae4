"""Time and peak memory of every command and public function, on a small input and a large one."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from command_inputs import Size, write_texts, write_words
from measure import Cost, arguments, print_table, run_process, stopwatch
from news import ingested

SMALL = Size(articles=300, news=100, pages=20, words=8_000, queries=10)
LARGE = Size(articles=26_414, news=6_000, pages=2_000, words=800_000, queries=1_000)
KOTOVEC = Path(sys.executable).with_name("kotovec")

# In the order in which they run. $SITE is the news site.
BUILDING = [
    "--help",
    "init",
    "ingest wikipedia.jsonl",
    "train",
    "ingest news.jsonl",
    "train  # an update",
    "trends",
    "crawl $SITE --source site",
    "run --dry-run",
    "run  # one page, then an update",
    "pages preview page.html",
    "pages clean",
    "pages export pages.jsonl",
    "status",
    "sql 'select count(*) from sentences'",
    "models",
    "models list",
    "models show",
    "models diff",
    "models promote v0001 --alias old",
    "models unalias old",
    "predict 東京 駅",
    "docs keywords 京都の寺  # fills the cache",
    "docs keywords 京都の寺",
    "docs compare 京都の寺 東京の駅",
    "docs similar 京都の寺",
    "docs embed vectors.parquet",
    "docs map map.svg",
    "docs train --source news",
    "classify --source news",
    "export synonyms.txt --format synonyms",
    "export vectors.txt --format word2vec-text",
    "explore --port 0",
    "serve --port 0",
    "models rollback",
    "models release",
    "forget site",
    "train --full",
    "models prune --keep 1",
    "--workspace demo demo",
]
QUERYING = [
    "import vectors.bin",
    "similar 京都",
    "similar --batch queries.txt",
    "similarity 京都 東京",
    "analogy 京都 寺 東京",
    "odd-one 京都 東京 寺",
    "vector 京都",
    "vector 京都猫寺  # unknown",
    "evaluate jwsan.csv",
    "export out.bin --format word2vec-binary",
]
CALLS = [
    'kotovec.load("imported")',
    'kotovec.train("tokens.txt", epochs=5)',
    'kotovec.import_vectors("again", "vectors.bin")',
    'kotovec.export(model, "out.parquet", "parquet")',
    "kotovec.DocumentVectorizer(trained).fit_transform(texts)",
    '"京都" in model',
    'model["京都"]',
    "model.keys()",
    'model.tokenize("京都の寺")',
    'model.find("京都")',
    'model.spelling("京都")',
    'model.spellings("京都")',
    "model.spellings_at(100)",
    'model.near_spellings("京都猫寺")',
    'model.vector("京都")',
    'model.lookup("京都猫寺")',
    'model.lookup_or_none("zzzz")',
    "model.lookup_many(queries)",
    "model.lookup_tokens(texts[0])",
    'model.similarity("京都", "東京")',
    'model.most_similar("京都")',
    "model.most_similar_many(queries)",
    'model.rank([model.lookup("京都")], 10)',
    'model.analogy("京都", "寺", "東京")',
    'model.odd_one(["京都", "東京", "寺"])',
    'trained.predict(["東京", "駅"])',
    "model.nearest(model.vectors[:10])",
    "model.neighbours(list(range(10)))",
    "model.head(5000)",
    "model.to_gensim()",
]
# A process for each call, so that it pays for its own imports and indexes.
CALLER = """
import json, sys, timeit, kotovec
from pathlib import Path
call = sys.argv[1]
names = {
    "model": lambda: kotovec.load("imported"),
    "trained": lambda: kotovec.load("workspace"),
    "queries": lambda: Path("queries.txt").read_text().split(),
    "texts": lambda: [json.loads(line)["text"] for line in open("news.jsonl")],
}
given = {name: make() for name, make in names.items() if name in call}
timer = timeit.Timer(call, "import gc; gc.enable()", globals={"kotovec": kotovec, **given})
first = timer.timeit(1)
Path("seconds").write_text(json.dumps([first, timer.timeit(1) * 1000 if first < 2 else ""]))
"""


def time_command(line: str, *options: str) -> list[float]:
    print(f"$ kotovec {line}", file=sys.stderr)
    command = [KOTOVEC, *options, *shlex.split(line, comments=True)]
    cost = time_start(command) if "--port" in line else run_process(*command)
    return [cost.seconds, cost.peak_mb]


def time_start(command: list[object]) -> Cost:
    """Until a server gives its address."""
    with psutil.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            with stopwatch() as cost:
                assert server.stdout.readline(), f"{command} did not start"
            cost.peak_mb = server.memory_info().rss / 2**20
        finally:
            server.terminate()
    return cost


def time_call(call: str) -> list[float]:
    print(f">>> {call}", file=sys.stderr)
    peak_mb = run_process(sys.executable, "-c", CALLER, call).peak_mb
    return [*json.loads(Path("seconds").read_text()), peak_mb]


def measure(size: Size, data: Path, work: Path) -> dict[str, list[float]]:
    costs = {}
    with (
        TemporaryDirectory(dir=work) as folder,
        chdir(folder),
        write_texts(Path(), size, data, ingested(work / "news", data / "livedoor")) as site,
    ):
        for line in BUILDING:
            costs[line] = time_command(line.replace("$SITE", site.url))
            if line == "init":  # Its file lists Wikipedia, and nothing is to be downloaded.
                sites = f"sites: [{{url: '{site.url}', source: site}}]"
                settings = f"{sites}\ncrawl: {{delay: 0, max_pages: 1000000}}\n"
                Path("workspace/kotovec.yaml").write_text(settings)
        write_words(Path(), size)
        costs |= {line: time_command(line, "--workspace", "imported") for line in QUERYING}
        return costs | {call: time_call(call) for call in CALLS}


def _label(line: str) -> str:
    command, _, note = line.partition("  # ")
    return f"`{command}`, {note}" if note else f"`{command}`"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--work", type=Path, help="a folder that keeps the ingested news")
    parser.add_argument("--large", type=int, nargs=5, default=LARGE, metavar=Size._fields)
    options = parser.parse_args()
    for name in ("PREFECT_API_URL", "KOTOVEC_WORKSPACE"):
        os.environ.pop(name, None)
    with TemporaryDirectory() as scratch:
        # Compiles the kernels, which only the first use after an install pays for.
        for words in (["demo"], ["docs", "train"]):
            run_process(KOTOVEC, "--workspace", Path(scratch, "demo"), *words)
        work = (options.work or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        small, large = (measure(s, options.data, work) for s in (SMALL, Size(*options.large)))
    for header, lines in (
        (["`kotovec …`", "Small, s", "MB", "Large, s", "MB"], BUILDING + QUERYING),
        (["Call", "Small, s", "Again, ms", "MB", "Large, s", "Again, ms", "MB"], CALLS),
    ):
        print_table(header, [[_label(line), *small[line], *large[line]] for line in lines])


if __name__ == "__main__":
    main()
