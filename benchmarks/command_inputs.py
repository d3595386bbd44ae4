"""The files and the news site that commands.py works on, at any size."""

import json
import shutil
import sys
from itertools import count, islice, product
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from news import by_date

import kotovec
from kotovec.storage.workspace import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))

from loopback import LoopbackSite, article_page, index_page


class Size(NamedTuple):
    articles: int
    """Of Wikipedia, for the base model."""
    news: int
    """Labelled articles, for an update."""
    pages: int
    words: int
    """In the imported model, which the word queries ask."""
    queries: int


def write_texts(folder: Path, size: Size, data: Path, livedoor: Workspace) -> LoopbackSite:
    """Returns a site with further articles."""
    lines = (
        line
        for path in sorted((data / "jawiki").iterdir())
        for line in pa.input_stream(path).read().splitlines()
    )
    texts = [json.loads(line)["text"] for line in lines]
    [news] = by_date(livedoor, 1)
    for each in (texts, news):
        Random(0).shuffle(each)
    articles = [_article(texts, number) for number in range(size.articles)]
    _write_records(folder / "wikipedia.jsonl", [{"text": text} for text in articles])
    _write_records(
        folder / "news.jsonl",
        [
            {"url": d.url, "date": str(d.published_at), "label": d.label, "text": d.text}
            for d in news[: size.news]
        ],
    )
    shutil.copyfile(data / "eval/ja/jwsan-1400.csv", folder / "jwsan.csv")
    pages = {
        f"/{number}.html": article_page(document.title, *document.text.splitlines())
        for number, document in enumerate(news[-size.pages :])
    }
    (folder / "page.html").write_text(pages["/0.html"], encoding="utf-8")
    return LoopbackSite({"/": index_page(*pages), **pages})


def write_words(folder: Path, size: Size) -> None:
    """The champion's words, then pairs of them up to `size.words`, with random vectors."""
    model = kotovec.load(folder / "workspace")
    words = dict.fromkeys(model.words[: size.words])
    pairs = map("".join, product(model.words, repeat=2))
    while len(words) < size.words:
        words[next(pairs)] = None
    chance = np.random.default_rng(0)
    with (folder / "vectors.bin").open("wb") as file:
        file.write(f"{len(words)} {model.dim}\n".encode())
        for word in words:
            vector = chance.standard_normal(model.dim, np.float32)
            file.write(word.encode() + b" " + vector.tobytes())
    queries = (model.words[number % len(model)] for number in count(100))
    (folder / "queries.txt").write_text("\n".join(islice(queries, size.queries)), encoding="utf-8")
    with (folder / "news.jsonl").open(encoding="utf-8") as records:
        lines = (" ".join(model.tokenize(json.loads(line)["text"])) for line in records)
        (folder / "tokens.txt").write_text("\n".join(lines), encoding="utf-8")


def _article(texts: list[str], number: int) -> str:
    """Beyond the sample's end, halves of two articles make a new one."""
    lap, index = divmod(number, len(texts))
    first, second = texts[index], texts[index - lap]
    return first[: len(first) // 2] + second[len(second) // 2 :]


def _write_records(path: Path, records: list[dict]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
