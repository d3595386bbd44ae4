"""Commands about the registry."""

from typing import Annotated

import typer

from kotovec.cli.options import AsJson, Options
from kotovec.cli.output import print_record, print_rows, say

app = typer.Typer(invoke_without_command=True)

Version = Annotated[str, typer.Argument(help="A version or an alias.")]


@app.callback()
def models(context: typer.Context, as_json: AsJson = False) -> None:
    """List, compare, promote and remove model versions."""
    if context.invoked_subcommand is None:
        list_versions(context, as_json)


@app.command("list")
def list_versions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the versions, oldest first."""
    registry = Options.of(context).registry
    aliases = registry.aliases()
    rows = [
        {
            "version": manifest.version,
            "parent": manifest.parent,
            "aliases": [alias for alias, name in aliases.items() if name == manifest.version],
            "kind": manifest.kind,
            "created_at": manifest.created_at,
            "words": int(manifest.metrics.get("words", 0)),
            "gate": "rejected" if manifest.rejections else "passed",
        }
        for manifest in registry.manifests()
    ]
    if rows or as_json:
        print_rows(rows, as_json)
    else:
        say(f"There is no model in {registry.root.parent} yet.")


@app.command()
def show(context: typer.Context, version: Version = "champion", as_json: AsJson = False) -> None:
    """Show a version's lineage, settings and metrics."""
    registry = Options.of(context).registry
    record = registry.manifest(version).model_dump()
    if not as_json:
        record.update(batches=len(record["batches"]), compounds=len(record["compounds"]))
        del record["losses"]
        if tokenizer := record["tokenizer"]:
            tokenizer["user_words"] = len(tokenizer["user_words"])
    print_record({**record, "folder": str(registry.folder(version))}, as_json)


@app.command()
def diff(
    context: typer.Context,
    before: Annotated[str | None, typer.Argument(help="By default, AFTER's parent.")] = None,
    after: Version = "champion",
    as_json: AsJson = False,
) -> None:
    """Compare two versions' settings, data, metrics, words and neighbours."""
    from kotovec.storage.difference import compare_versions

    print_record(compare_versions(Options.of(context).open(), before, after), as_json)


@app.command()
def promote(
    context: typer.Context,
    version: Version,
    alias: Annotated[str, typer.Option(help="The name to give it.")] = "champion",
) -> None:
    """Point an alias at a version."""
    say(Options.of(context).registry.promote(version, alias))


@app.command()
def unalias(context: typer.Context, alias: str) -> None:
    """Remove an alias, so that its version may be pruned."""
    Options.of(context).registry.unalias(alias)


@app.command()
def rollback(
    context: typer.Context,
    version: Annotated[
        str | None, typer.Argument(help="By default, the champion's parent.")
    ] = None,
) -> None:
    """Go back to an earlier champion, and quarantine the text learned since."""
    say(Options.of(context).registry.rollback(version))


@app.command()
def release(
    context: typer.Context,
    batches: Annotated[list[int] | None, typer.Argument(help="By default, all of them.")] = None,
) -> None:
    """Let the next update learn quarantined batches."""
    released = Options.of(context).registry.release(batches)
    say(f"Released {len(released)} batch(es)." if released else "Nothing was in quarantine.")


@app.command()
def prune(
    context: typer.Context,
    keep: Annotated[int | None, typer.Option(min=1, help="How many of the newest to keep.")] = None,
) -> None:
    """Remove old versions. Those with an alias stay."""
    workspace = Options.of(context).open().require()
    with workspace.lock("train"):
        removed = workspace.registry.prune(keep or workspace.settings.retention.versions)
    say(f"Removed {', '.join(removed)}." if removed else "Nothing to remove.")
