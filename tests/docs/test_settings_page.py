"""docs/settings.md follows the settings. To bring it up to date, run this file with Python."""

from pathlib import Path
from typing import Literal, get_args, get_origin

import yaml
from pydantic_core import to_jsonable_python

from kotovec.config.crawl import Site
from kotovec.config.ingest import Location
from kotovec.config.layers import resolve
from kotovec.config.section import Section
from kotovec.config.settings import Preset, Settings

PAGE = Path(__file__).parents[2] / "docs/settings.md"
MARK = "<!-- Generated from here on: python tests/docs/test_settings_page.py -->\n"
PRESETS = {name: resolve({"preset": name}) for name in get_args(Preset)}
SECTIONS = {name: value for name, value in Settings() if isinstance(value, Section)}


def shown(value):
    if value in (None, ()):
        return "empty"
    value = to_jsonable_python(value)
    if isinstance(value, float):
        return f"`{value:f}".rstrip("0").rstrip(".") + "`"
    return f"`{yaml.safe_dump([value], allow_unicode=True, default_flow_style=True).strip()[1:-1]}`"


def choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for inner in get_args(annotation) for choice in choices(inner)]


def meaning(field):
    text = " ".join(field.description.split())
    options = choices(field.annotation)
    if any(str(option) not in text.replace(",", " ").replace(".", " ") for option in options):
        text += f" One of {', '.join(f'`{option}`' for option in options)}."
    return text


def table(header, rows):
    lines = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    return "\n".join(lines)


def differences():
    for section, defaults in SECTIONS.items():
        for name, default in defaults:
            values = [getattr(getattr(preset, section), name) for preset in PRESETS.values()]
            if any(value != default for value in values):
                yield section, name, values


def fields(model, prefix="", by_preset=()):
    def default(name, field):
        if name in by_preset:
            return "[by preset](#presets)"
        return "required" if field.is_required() else shown(field.default)

    rows = [
        [f"`{prefix}{name}`", default(name, field), meaning(field)]
        for name, field in model.model_fields.items()
        if prefix or name not in SECTIONS
    ]
    return table(["Setting", "Default", "Meaning"], rows)


def parts():
    yield "## Presets"
    yield "`kotovec.train()` starts from the last column, unless it is given a `preset`."
    yield table(
        ["Setting", *(f"`{name}`" for name in PRESETS), "No preset"],
        [
            [f"`{section}.{name}`", *map(shown, [*values, getattr(SECTIONS[section], name)])]
            for section, name, values in differences()
        ],
    )
    yield from ("## Top level", fields(Settings))
    yield "An entry of `corpora` takes every key of [`ingest`](#ingest), and these:"
    yield fields(Location)
    yield "An entry of `sites` is an address, or has these keys:"
    yield fields(Site)
    for section, defaults in SECTIONS.items():
        by_preset = [name for home, name, _ in differences() if home == section]
        yield from (
            f"## {section}",
            defaults.__doc__,
            fields(type(defaults), f"{section}.", by_preset),
        )


def current_page():
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return f"{introduction}{MARK}\n" + "\n\n".join(parts()) + "\n"


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == current_page(), __doc__


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
