"""Commands about whole documents."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kotovec.cli.options import AsJson, ModelChoice, Options
from kotovec.cli.output import print_record, print_rows
from kotovec.cli.pipeline import run_flow
from kotovec.cli.words import TopN
from kotovec.errors import KotovecError

if TYPE_CHECKING:
    from kotovec.tasks.documents.encoding import Encoding

app = typer.Typer(no_args_is_help=True, help="Keywords, document vectors, search and maps.")

Text = Annotated[str, typer.Argument(help="Raw text, or - to read standard input.")]
Source = Annotated[str | None, typer.Option(help="Only this source's documents.")]
EncoderChoice = Annotated[
    str, typer.Option(help="mean, sif, tfidf, keywords or buckets; or, trained: dbow, dm or gru.")
]


@app.command()
def keywords(
    context: typer.Context,
    text: Text,
    topn: TopN = 10,
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """List the words that set TEXT apart from the lake's documents, by TF-IDF."""
    from kotovec.tasks.documents import queries
    from kotovec.tasks.documents.shelf import open_shelf

    with open_shelf(Options.of(context).open(), model) as shelf:
        found = queries.keywords(shelf, read_text(text), topn)
    print_rows([{"word": word, "score": score} for word, score in found], as_json)


@app.command()
def compare(
    context: typer.Context,
    first: Text,
    second: Text,
    encoder: EncoderChoice = "sif",
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """Give the cosine similarity of two texts."""
    from kotovec.tasks.documents import queries

    with _encoding(context, encoder, model) as encoding:
        score = queries.compare(encoding, read_text(first), read_text(second))
    print_record({"score": score}, as_json)


@app.command()
def similar(
    context: typer.Context,
    text: Text,
    topn: TopN = 10,
    source: Source = None,
    encoder: EncoderChoice = "sif",
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """List the lake's documents nearest to TEXT."""
    from kotovec.tasks.documents.queries import search

    with _encoding(context, encoder, model, source) as encoding:
        found = search(encoding, read_text(text), topn)
    shown = ("score", "title", "id")
    print_rows(found if as_json else [{name: r[name] for name in shown} for r in found], as_json)


@app.command()
def embed(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The Parquet file to write.")],
    source: Source = None,
    encoder: EncoderChoice = "sif",
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """Write a vector for each of the lake's documents."""
    from kotovec.tasks.documents import queries

    _check_suffix(file, ".parquet")
    with _encoding(context, encoder, model, source) as encoding:
        about = {"encoder": encoder, "version": encoding.shelf.version}
        counts = queries.embed(encoding, file.expanduser(), about)
    print_record({"file": str(file), **about, **counts}, as_json)


@app.command("map")
def draw_map(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The SVG file to write.")] = Path("map.svg"),
    points: Annotated[int, typer.Option(min=5, help="Documents to sample.")] = 3000,
    source: Source = None,
    encoder: EncoderChoice = "sif",
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """Draw a t-SNE map of the documents, coloured by label, as a file and a Prefect artifact."""
    from kotovec.overwriting import check_replaceable
    from kotovec.tasks.documents.mapping import is_map

    _check_suffix(file, ".svg")
    check_replaceable(file.expanduser(), is_map)
    with _encoding(context, encoder, model, source) as encoding:
        encoding.shelf.require_documents()
    choice = {"encoder": encoder, "model": model, "source": source, "points": points}
    path = str(file.expanduser().resolve())
    run_flow(encoding.shelf.workspace, "documents", as_json, **choice, train=False, file=path)


@app.command()
def train(
    context: typer.Context,
    encoder: Annotated[Literal["dbow", "dm", "gru"], typer.Option(help="Which one.")] = "dbow",
    source: Source = None,
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """Train an encoder on the lake's documents, and store it with the word model."""
    from kotovec.documents.encoders import check_available
    from kotovec.tasks.documents.shelf import open_shelf

    check_available(encoder)
    with open_shelf(Options.of(context).open(), model, source) as shelf:
        shelf.require_documents()
    choice = {"encoder": encoder, "model": model, "source": source}
    run_flow(shelf.workspace, "documents", as_json, **choice, points=0)


def read_text(argument: str) -> str:
    try:
        data = sys.stdin.buffer.read() if argument == "-" else os.fsencode(argument)
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise KotovecError("The text is not UTF-8. Convert it, for example with iconv.") from None


@contextmanager
def _encoding(
    context: typer.Context, encoder: str, model: str, source: str | None = None
) -> Iterator["Encoding"]:
    from kotovec.tasks.documents.encoding import Encoding
    from kotovec.tasks.documents.shelf import open_shelf

    with open_shelf(Options.of(context).open(), model, source) as shelf:
        yield Encoding.of(shelf, encoder)


def _check_suffix(file: Path, suffix: str) -> None:
    if file.suffix.lower() != suffix or file.is_dir():
        raise KotovecError(f"Name a file that ends in {suffix}, not {str(file)!r}.")
