"""Commands that run flows. Each checks what it can first, so that no server starts for nothing."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from kotovec.cli.options import AsJson, Options
from kotovec.cli.output import print_json, print_rows, say

if TYPE_CHECKING:
    from kotovec.flows.launch import FlowName
    from kotovec.storage.workspace import Workspace


def run(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what is due.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ingest and crawl the configured sources, then train on what is new."""
    from kotovec.flows.checks import check_run
    from kotovec.flows.plan import plan

    workspace = Options.of(context).open()
    check_run(workspace)
    if dry_run:
        print_rows(plan(workspace), as_json)
    else:
        run_flow(workspace, "run", as_json)


def crawl(
    context: typer.Context,
    urls: Annotated[
        list[str] | None,
        typer.Argument(metavar="[URL]...", help="By default, the sites in kotovec.yaml."),
    ] = None,
    source: Annotated[str | None, typer.Option(help="Their name in the lake.")] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch new articles from news sites."""
    from kotovec.flows.checks import choose_sites

    workspace = Options.of(context).open()
    run_flow(workspace, "crawl", as_json, sites=choose_sites(workspace, urls or [], source))


def train(
    context: typer.Context,
    full: Annotated[bool, typer.Option("--full", help="Start again from all the text.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make the base model, or update the champion with what is new."""
    from kotovec.flows.checks import check_train

    workspace = Options.of(context).open()
    check_train(workspace)
    run_flow(workspace, "train", as_json, full=full)


def run_flow(workspace: "Workspace", name: "FlowName", as_json: bool, **parameters: Any) -> None:
    from kotovec.flows.launch import trigger
    from kotovec.tasks.report.stage import describe

    try:
        stages = trigger(workspace, name, **parameters)
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to go on from here.")
        raise
    if as_json:
        print_json([stage.as_record() for stage in stages])
        return
    rows = [
        {"source": source, "step": stage.name, "result": describe(counts)}
        for stage in stages
        for source, counts in stage.tally.counts.items()
        if counts.total()
    ]
    # The log has given the totals.
    if len({row["source"] for row in rows}) > 1:
        print_rows(sorted(rows, key=lambda row: row["source"]))
