"""Commands about crawled pages."""

from pathlib import Path
from typing import Annotated

import typer

from kotovec.cli.options import AsJson, Options
from kotovec.cli.output import print_json, print_record, say

app = typer.Typer(no_args_is_help=True, help="Preview, clean again or export pages.")

Source = Annotated[str | None, typer.Option(help="Only this source.")]
Selectors = list[str] | None


@app.command()
def preview(
    context: typer.Context,
    page: Annotated[str, typer.Argument(help="A URL or a saved HTML file.")],
    keep: Annotated[Selectors, typer.Option(help="A CSS selector of the text.")] = None,
    remove: Annotated[Selectors, typer.Option(help="A CSS selector of what to leave out.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what would be kept of one page. Nothing is stored."""
    from kotovec.tasks.clean.preview import preview_page

    result = preview_page(Options.of(context).open(), page, keep or [], remove or [])
    if as_json:
        print_json(result)
    else:
        text = result.pop("text")
        print_record(result)
        print(f"\n{text}")


@app.command()
def clean(context: typer.Context, source: Source = None, as_json: AsJson = False) -> None:
    """Clean the stored pages again, with today's selectors and settings. Nothing is fetched."""
    from kotovec.cli.pipeline import run_flow
    from kotovec.tasks.clean.cleaning import reopen_pages

    workspace = Options.of(context).open()
    reopen_pages(workspace, source)
    run_flow(workspace, "clean", as_json)


@app.command()
def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The JSONL file; .gz or .zst compresses it.")],
    source: Source = None,
    raw: Annotated[bool, typer.Option("--raw", help="Every stored page, with its HTML.")] = False,
) -> None:
    """Write the articles cleaned from crawled pages as JSONL."""
    from kotovec.tasks.clean.export import export_pages

    count = export_pages(Options.of(context).open(), file, source, raw=raw)
    say(f"Wrote {count:,} {'pages' if raw else 'articles'} to {file}.")
