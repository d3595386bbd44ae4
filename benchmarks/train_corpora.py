"""The Wikipedia samples as files of space-separated tokens, which both trainers read."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from measure import arguments
from variants import split_words

from kotovec.atomic import atomic
from kotovec.config.layers import resolve
from kotovec.config.train import TrainSettings
from kotovec.text.spec import TokenizerSpec
from kotovec.text.tokenizer import tokenizer
from kotovec.word2vec.encoding import encode

QUICK_SENTENCES = 5000


def training_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = arguments(description)
    cache = Path(tempfile.gettempdir()) / "kotovec-tokens"
    parser.add_argument("--tokens", type=Path, default=cache, help="where token files are kept")
    parser.add_argument("--quick", action="store_true", help="a smoke test on a few sentences")
    return parser


def spec_of(language: str) -> TokenizerSpec:
    return TokenizerSpec.from_settings(resolve({"preset": language}).text, Path())


def token_file(options: argparse.Namespace, language: str) -> Path:
    target: Path = options.tokens / f"{language}wiki.txt"
    if not target.exists():
        spec = spec_of(language)
        splitter = tokenizer(spec)
        with atomic(target) as draft, draft.open("w", encoding="utf-8") as file:
            for text in _texts(options.data / f"{language}wiki"):
                for tokens in splitter.tokenize_many(splitter.sentences(text)).to_pylist():
                    if len(tokens) >= spec.min_tokens:
                        print(" ".join(tokens), file=file)
    return _head(target) if options.quick else target


def with_more_words(source: Path, wanted: int) -> Path:
    """The same text, with each word beyond the 1,000 commonest split at random into variants."""
    target = source.with_stem(f"{source.stem}-{wanted}")
    if not target.exists():
        words, _, corpus = encode(source, TrainSettings(min_count=1))
        mixed, variants = split_words(np.array(corpus.tokens, np.int64), wanted)
        names = np.array([f"{word}_{i}" for word in words for i in range(variants)], object)
        with atomic(target) as draft, draft.open("w", encoding="utf-8") as file:
            for start, stop in pairwise(corpus.offsets.tolist()):
                print(" ".join(names[mixed[start:stop]]), file=file)
    return target


def _head(source: Path) -> Path:
    target = source.with_stem(f"{source.stem}-quick")
    with source.open("rb") as lines:
        target.write_bytes(b"".join(islice(lines, QUICK_SENTENCES)))
    return target


def _texts(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.jsonl.zst")):
        with TextIOWrapper(pa.input_stream(path), encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)
