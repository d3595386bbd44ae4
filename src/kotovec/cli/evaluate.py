from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from kotovec.cli.options import AsJson, ModelChoice, Options
from kotovec.cli.output import print_rows


def evaluate(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(help="Files or folders of rated word pairs, or analogies.")
    ],
    model: ModelChoice = "champion",
    as_json: AsJson = False,
) -> None:
    """Score a model, with a 95% interval and its coverage of each file."""
    from kotovec.model.evaluation.scores import evaluate_files

    found = [sorted(path.glob("[!.]*")) or [path] for path in files]  # A file has no entries.
    scores = evaluate_files(Options.of(context).load(model), chain(*found))
    print_rows([score._asdict() for score in scores], as_json)
