"""The cuda engine beside the native one on jawiki. Needs only NumPy, Numba, PyTorch and Triton.

It reads DATA_DIR/eval/ja/jwsan-1400.csv and TOKENS/jawiki.txt: a sentence a line, with spaces
between tokens. `--write-tokens` makes that file from DATA_DIR/jawiki, on any machine with kotovec
installed. With TRITON_INTERPRET=1, `--quick` runs without a GPU.
"""

import argparse
import csv
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from measure import arguments, print_table, stopwatch
from variants import split_words

sys.path.append(str(Path(__file__).resolve().parents[1] / "src"))

from kotovec.errors import KotovecError
from kotovec.model.arrays import Floats, Longs, unit
from kotovec.model.evaluation.ranks import spearman
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.engines.cuda_check import check_engine
from kotovec.word2vec.engines.engine import Engine, Job, run_engine
from kotovec.word2vec.engines.native import NativeEngine
from kotovec.word2vec.frame import fit_frame, in_frame
from kotovec.word2vec.schedule import epochs_for
from kotovec.word2vec.weights import Weights

# TrainSettings needs pydantic. A test keeps these in step with it and with the preset.
CLASSIC = {
    "algorithm": "skipgram",
    "dim": 128,
    "window": 7,
    "epochs": 5,
    "negatives": 5,
    "draws": None,
    "sample": 1e-3,
    "learning_rate": 0.025,
    "min_count": 5,
    "centre": True,
    "whitening": 0.4,
    "checkpoint_seconds": 300,
}
JA = {
    **CLASSIC,
    "dim": 224,
    "window": 3,
    "epochs": None,
    "draws": 24,
    "sample": 5e-5,
    "learning_rate": 0.035,
    "whitening": 0.7,
}
MEASURES = ("similarity", "association")
HEADER = ["Engine", "Threads", "Seeds", "Seconds", "M tokens/s", "Slowest", "Last loss", *MEASURES]
QUICK_SENTENCES = 6


class Text(NamedTuple):
    corpus: Corpus
    counts: Longs
    """Falling."""
    ids: dict[str, int]


def main() -> None:
    options = read_options()
    if options.write_tokens:
        from train_corpora import token_file

        print(token_file(options, "ja"))
    else:
        compare_cases(options)


def compare_cases(options: argparse.Namespace) -> None:
    tokens, jwsan = options.tokens / "jawiki.txt", options.data / "eval/ja/jwsan-1400.csv"
    for path in (tokens, jwsan):
        if not path.is_file():
            raise KotovecError(f"{path} is missing.\n\n{__doc__}")
    check_engine(settings_of({"engine": "cuda"}))
    describe_machine()
    text = read_text(tokens, QUICK_SENTENCES if options.quick else None)
    pairs = list(csv.DictReader(jwsan.read_text("utf-8-sig").splitlines()))
    mixed, _ = split_words(text.corpus.tokens.astype(np.int64), 1_000_000)
    cases = {
        "Classic": (text, CLASSIC),
        "The ja preset": (text, JA),
        "A large vocabulary": (ranked(mixed, text.corpus.offsets, {}), {**CLASSIC, "min_count": 1}),
        "CBOW": (text, {**CLASSIC, "algorithm": "cbow"}),
    }
    for name, (text, values) in cases.items():
        if options.quick:
            values = {**values, "epochs": 1, "min_count": 1}
        text = text._replace(counts=text.counts[text.counts >= values["min_count"]])
        print(f"{name}: {len(text.corpus):,} tokens, {len(text.counts):,} words\n")
        compare(text, values, pairs, seeds=1 if options.quick else 3, fully=name == "Classic")


def read_options() -> argparse.Namespace:
    parser = arguments(__doc__)
    cache = Path(tempfile.gettempdir()) / "kotovec-tokens"
    parser.add_argument("--tokens", type=Path, default=cache, help="where token files are kept")
    parser.add_argument("--write-tokens", action="store_true", help="only make the token file")
    parser.add_argument("--quick", action="store_true", help="a smoke test on a few sentences")
    return parser.parse_args()


def describe_machine() -> None:
    import torch
    import triton

    name = "No GPU" if triton.knobs.runtime.interpret else torch.cuda.get_device_name()
    print(f"{name}, PyTorch {torch.__version__}, Triton {triton.__version__}\n")


def read_text(path: Path, sentences: int | None) -> Text:
    ids: dict[str, int] = defaultdict(count().__next__)
    tokens: list[int] = []
    offsets = [0]
    with path.open("rb") as lines:
        for line in islice(lines, sentences):
            tokens += [ids[token.decode()] for token in line.split()]
            offsets.append(len(tokens))
    return ranked(np.array(tokens), np.array(offsets), ids)


def ranked(tokens: Longs, offsets: Longs, ids: dict[str, int]) -> Text:
    counts = np.bincount(tokens)
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order).astype(np.int32)
    renumbered = {word: int(ranks[number]) for word, number in ids.items()}
    return Text(Corpus(ranks[tokens], offsets), counts[order], renumbered)


def compare(
    text: Text, values: dict[str, Any], pairs: list[dict[str, str]], seeds: int, fully: bool
) -> None:
    from kotovec.word2vec.engines.cuda import CudaEngine

    cores = len(os.sched_getaffinity(0))
    engines: list[tuple[str, Callable[[Job], Engine], int, int]] = [
        ("cuda", CudaEngine, cores, seeds),
        *[("cuda, streamed", partial(CudaEngine, stream=True), cores, seeds)] * fully,
        ("native", NativeEngine, cores, seeds),
        ("native", NativeEngine, 1, seeds if fully else 1),
    ]
    rows = []
    for name, engine, threads, runs in engines:
        chosen = [settings_of(values, threads=threads, seed=seed + 1) for seed in range(runs)]
        train(engine, text, settings_of(values, threads=cores, seed=0, epochs=1))  # Compiles.
        results = [measure(engine, text, settings, pairs) for settings in chosen]
        seconds, loss, *scores = np.array(results).T
        speeds = len(text.corpus) * epochs_for(len(text.corpus), chosen[0]) / seconds / 1e6
        figures = [float(x) for x in (seconds.mean(), speeds.mean(), speeds.min(), loss.mean())]
        rows.append([name, threads, runs, *figures, *map(summarise, scores)])
    print_table(HEADER if text.ids else HEADER[: -len(MEASURES)], rows)


def measure(
    engine: Callable[[Job], Engine], text: Text, settings: Any, pairs: list[dict[str, str]]
) -> list[float]:
    seconds, loss, raw = train(engine, text, settings)
    if not text.ids:
        return [seconds, loss]
    if not np.isfinite(loss):
        return [seconds, loss, *[np.nan] * len(MEASURES)]
    vectors = unit(in_frame(raw, fit_frame(raw, text.counts, settings)))
    ids = [[text.ids.get(pair[key], len(raw)) for key in ("word1", "word2")] for pair in pairs]
    cosines = np.array([vectors[a] @ vectors[b] if max(a, b) < len(raw) else 0 for a, b in ids])
    ratings = [np.array([float(pair[name]) for pair in pairs]) for name in MEASURES]
    return [seconds, loss, *(spearman(cosines, rated) for rated in ratings)]


def train(
    engine: Callable[[Job], Engine], text: Text, settings: Any
) -> tuple[float, float, Floats]:
    """Timed from ids and first weights in the host's memory to the last weights there."""
    weights = Weights.random(len(text.counts), settings.dim, settings.seed)
    with stopwatch() as cost:
        job = Job(weights, text.corpus, text.counts, settings)
        reports = list(run_engine(engine(job), job))
    last_epoch = reports[-len(reports) // epochs_for(len(text.corpus), settings) :]
    loss = sum(report.loss for report in last_epoch) / sum(report.pairs for report in last_epoch)
    return cost.seconds, loss, weights.input


def settings_of(values: dict[str, Any], **changes: Any) -> Any:
    return SimpleNamespace(**{**values, **changes})


def summarise(scores: Floats) -> str:
    return f"{scores.mean():.3f} ({scores.min():.3f} to {scores.max():.3f})"


if __name__ == "__main__":
    try:
        main()
    except KotovecError as error:
        sys.exit(str(error))
