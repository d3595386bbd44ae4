from typing import Annotated

import typer

from kotovec.cli.options import Options
from kotovec.cli.output import say
from kotovec.errors import KotovecError


def init(
    context: typer.Context,
    preset: Annotated[str, typer.Option(help="ja, ja-nouns-verbs, zh or en.")] = "ja",
    news: Annotated[bool, typer.Option("--news", help="Crawl the preset's news sites.")] = False,
) -> None:
    """Write a commented kotovec.yaml."""
    from kotovec.atomic import write_atomically
    from kotovec.config.template import render_template
    from kotovec.storage.workspace import SETTINGS_FILE

    options = Options.of(context)
    path = options.open().root / SETTINGS_FILE
    if path.exists():
        raise KotovecError(f"{path} exists already. Edit it, or choose another --workspace.")
    write_atomically(path, render_template(preset, options.overrides, news=news))
    say(f"Wrote {path}.")
    if options.open().settings.sites:
        say("Check each news site's terms of use before you crawl it: they are listed under sites.")
    elif news:
        say(
            f"The {preset} preset lists no news sites. Add yours under sites, if their terms allow."
        )
    say("Next: `kotovec run` downloads Wikipedia and trains; `kotovec ingest PATH` reads files.")
