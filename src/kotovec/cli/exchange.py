"""Vectors to and from other tools."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kotovec.cli.options import AsJson, ModelChoice, Options
from kotovec.cli.output import print_record

Format = Literal[
    "word2vec-text", "word2vec-binary", "gensim", "parquet", "projector", "bundle", "synonyms"
]


def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A folder, for projector and bundle.")],
    format: Annotated[Format, typer.Option(show_default=False)],
    limit: Annotated[
        int | None,
        typer.Option(min=1, show_default="all; synonyms 40,000", help="The most frequent words."),
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="Synonyms: only for the words that this source uses.")
    ] = None,
    threshold: Annotated[
        float, typer.Option(min=-1, max=1, help="Synonyms: the lowest cosine.")
    ] = 0.5,
    topn: Annotated[
        int, typer.Option(min=0, help="Synonyms: each is among this many nearest the other.")
    ] = 3,
    block: Annotated[
        Path | None, typer.Option(help="Synonyms: a file of words, or `a => b` pairs, to omit.")
    ] = None,
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """Write a model in another tool's format."""
    from kotovec.cli.lines import read_lines
    from kotovec.model.formats import writing

    options = Options.of(context)
    loaded, are_rules, words = options.load(model), format == "synonyms", None
    if not are_rules and (source or block):
        raise typer.BadParameter("--source and --block are for --format synonyms.")
    lines = read_lines(block, loaded) if block else ()
    if are_rules and (source or loaded.manifest.imported):
        from kotovec.tasks.documents.wording import words_in_use

        words = words_in_use(options.open(), loaded, source)
        if not source:  # The user's own words lead: beside imported counts they would seem rare.
            words = list(dict.fromkeys([*words, *loaded.words]))
    written = writing.export(
        loaded, file, format, limit=limit, words=words, threshold=threshold, topn=topn, block=lines
    )
    unit = "rules" if are_rules else "words"
    print_record({"version": loaded.manifest.version, unit: written, "path": str(file)}, as_json)


def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="word2vec, fastText .vec, GloVe or gensim.")],
    allow_pickle: Annotated[
        bool, typer.Option("--allow-pickle", help="For gensim's own files, which can run code.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=2, help="Only the first words.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make another tool's vectors the champion, for `train` to continue from."""
    from kotovec.tasks.importing.version import import_vectors

    workspace = Options.of(context).open()
    imported = import_vectors(workspace, file, allow_pickle=allow_pickle, limit=limit)
    print_record(imported._asdict(), as_json)
