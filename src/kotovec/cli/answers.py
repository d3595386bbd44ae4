"""Reads word queries, one or a batch, and prints their answers."""

import csv
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kotovec.cli.output import Row, print_record, print_rows, say
from kotovec.errors import KotovecError

if TYPE_CHECKING:
    from kotovec.model.model import Model
    from kotovec.model.results import Ranking


def read_queries(
    model: "Model",
    words: list[str] | None,
    batch: Path | None,
    size: int | None = None,
    estimating: bool = True,
) -> list[list[str]]:
    if bool(words) == bool(batch):
        raise KotovecError("Give either words or --batch FILE.")
    queries = [words] if words else []
    if batch:
        from kotovec.cli.lines import read_lines

        queries = [_cells(line, size) for line in read_lines(batch, model)]
    for query in queries:
        if size and len(query) != size:
            raise KotovecError(f"Give {size} words, not {len(query)}: {' '.join(query)[:80]}")
    if estimating:
        note_estimates(model, (word for query in queries for word in query))
    return queries


def _cells(line: str, size: int | None) -> list[str]:
    # A comma or a space can also be part of a phrase, so it counts only where words are lacking.
    separators = "\t,; " if size else "\t"
    rows = ([c.strip() for c in next(csv.reader([line], delimiter=s))] for s in separators)
    filled = [list(filter(None, row)) for row in rows]
    return next((row for row in filled if len(row) == size), filled[0])


def note_estimates(model: "Model", words: Iterable[str]) -> None:
    unknown = (word for word in dict.fromkeys(words) if word not in model)
    if estimated := list(filter(model.lookup_or_none, unknown)):
        more = f" and {len(estimated) - 5:,} more" if len(estimated) > 5 else ""
        say(f"Not in the vocabulary, so estimated: {', '.join(estimated[:5])}{more}.")


def answer_each(
    queries: list[list[str]], answer: Callable[[list[str]], Any], is_batch: bool
) -> list[Any]:
    """In a batch, a query with nothing to go on gets None."""
    from kotovec.model.results import UnknownWordError, report_missing

    answers = []
    for query in queries:
        try:
            answers.append(answer(query))
        except UnknownWordError:
            if not is_batch:
                raise
            answers.append(None)
    report_missing(answers.count(None), len(answers), "no answer")
    return answers


def print_answers(
    queries: list[list[str]],
    name: str,
    answer: Callable[[list[str]], object],
    is_batch: bool,
    as_json: bool,
) -> None:
    answers = answer_each(queries, answer, is_batch)
    if not is_batch:
        return print_record({name: answers[0]}, as_json)
    rows = [{"query": query, name: each} for query, each in zip(queries, answers, strict=True)]
    return print_rows(rows, as_json)


def print_neighbours(
    model: "Model",
    queries: list[list[str]],
    terms: Sequence[list[Any]],
    topn: int,
    is_batch: bool,
    as_json: bool,
) -> None:
    if is_batch:
        rankings = model.most_similar_many(terms, topn)
    else:
        rankings = [model.most_similar(terms[0], topn=topn)]
    print_rankings(model, queries, rankings, is_batch, as_json)


def print_rankings(
    model: "Model",
    queries: list[list[str]],
    rankings: Sequence["Ranking | None"],
    is_batch: bool,
    as_json: bool,
) -> None:
    rows: list[Row] = [
        {**({"query": query} if is_batch else {}), "word": model.spelling(word), "score": score}
        for query, ranking in zip(queries, rankings, strict=True)
        for word, score in ranking or ()
    ]
    print_rows(rows, as_json)
