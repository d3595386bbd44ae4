"""The `kotovec` command. Commands import what they need when run, so that start-up is quick."""

import atexit
import gc
import logging
import os
import sys
import threading
from collections.abc import Callable
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, cast

import typer

from kotovec.cli import (
    classify,
    demo,
    docs,
    evaluate,
    exchange,
    explore,
    ingest,
    lake,
    models,
    pages,
    pipeline,
    serve,
    setup,
    trends,
    words,
)
from kotovec.cli.options import Options, OptionsAnywhere
from kotovec.cli.output import say
from kotovec.errors import KotovecError, message_of

app = typer.Typer(
    cls=OptionsAnywhere, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Start": [demo.demo, setup.init],
    "Pipeline": [
        pipeline.run,
        ingest.ingest,
        pipeline.crawl,
        pipeline.train,
        serve.serve,
    ],
    "Workspace": [lake.status, lake.sql, lake.forget],
    "Words": [
        words.similar,
        words.similarity,
        words.analogy,
        words.odd_one,
        words.predict,
        words.vector,
        evaluate.evaluate,
        exchange.export,
    ],
    "Documents": [classify.classify],
    "Changes": [trends.trends, explore.explore],
}
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.command("import", rich_help_panel="Words")(exchange.import_)
app.add_typer(models.app, name="models", rich_help_panel="Workspace")
app.add_typer(docs.app, name="docs", rich_help_panel="Documents")
app.add_typer(pages.app, name="pages", rich_help_panel="Workspace")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("kotovec", version("kotovec"))
        raise typer.Exit


@app.callback()
def read_options(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(envvar="KOTOVEC_WORKSPACE", show_default="./workspace", help="The workspace."),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Override a setting for this command."),
    ] = None,
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Keep word vectors fresh from Wikipedia, news and your own documents."""
    overrides = {}
    if assignments:
        from kotovec.config.layers import parse_assignments, resolve

        overrides = parse_assignments(assignments)
        resolve(overrides)  # A misspelt key is an error even for a command that would not use it.
    root = (workspace or Path("workspace")).expanduser().resolve()
    context.obj = Options(root, workspace is not None, overrides)


def main() -> None:
    _start_quickly()
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace")
    log = logging.getLogger("kotovec")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="kotovec")
    except (KotovecError, OSError) as error:
        say(f"Error: {message_of(error)}")
        # If Prefect's server is gone, its client would spend minutes on the events that are left.
        deadline = threading.Timer(3, os._exit, [1])
        deadline.daemon = True
        deadline.start()
        sys.exit(1)


def _start_quickly() -> None:
    # Imports make up to a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Else pydantic searches every installed package, and idle BLAS threads spin for 0.1 s.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "22")
