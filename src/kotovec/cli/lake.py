"""Commands about the stored data."""

from typing import TYPE_CHECKING, Annotated

import typer

from kotovec.cli.options import AsJson, Options
from kotovec.cli.output import print_record, print_rows, say
from kotovec.errors import KotovecError

if TYPE_CHECKING:
    from kotovec.storage.registry import Registry


def status(
    context: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if there are problems.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show sources, pending work, the champion, the last runs and disk use."""
    from kotovec.flows.server.address import served_address
    from kotovec.tasks.status import read_status

    workspace = Options.of(context).open().require()
    report = {**read_status(workspace), "served_at": served_address(workspace)}
    print_record(report, as_json)
    if check and report["problems"]:
        raise KotovecError(" ".join(report["problems"]))


def sql(context: typer.Context, query: str, as_json: AsJson = False) -> None:
    """Query the views: pages, documents, paragraphs, sentences, dropped and models."""
    from kotovec.storage.views import stream_query

    print_rows(stream_query(Options.of(context).open().require(), query), as_json)


def forget(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(help="Sources, URLs, files or document ids.")
    ] = None,
    flagged: Annotated[
        list[str] | None, typer.Option("--source", "--url", "--document", help="The same.")
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Let it be crawled or ingested again.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Remove a source, URL or document from the disk, and keep it from coming back."""
    from kotovec.flows.server.examples import forget_examples
    from kotovec.tasks.forget import forgetting

    workspace, names = Options.of(context).open().require(), [*(names or []), *(flagged or [])]
    if not names:
        raise KotovecError("Name the source, URL or document to forget.")
    if undo:
        forgetting.allow(workspace, names)
        say("It may be crawled or ingested again.")
        return
    removal = forgetting.forget(workspace, names)
    forget_examples(workspace)
    print_record({"documents": removal.documents, "learned_by": removal.versions}, as_json)
    if removal.versions:
        say("Those versions hold its words until `kotovec models prune --keep 1` removes them.")
    if workspace.registry.champion() in removal.versions:
        say(_way_to_a_clean_champion(workspace.registry))


def _way_to_a_clean_champion(registry: "Registry") -> str:
    if not registry.manifest("champion").imported:
        return "The next `kotovec train` starts afresh without it."
    imports = [m.version for m in registry.manifests() if m.kind == "import"]
    start = f"models rollback {imports[-1]}" if imports else "import FILE"
    return (
        f"For a champion without it, run `kotovec {start}`, `kotovec models release` "
        "and `kotovec train`."
    )
