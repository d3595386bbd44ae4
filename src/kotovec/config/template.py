"""Writes the commented kotovec.yaml that `kotovec init` starts a workspace with."""

import json
from collections.abc import Iterator
from typing import Any

import yaml
from pydantic import BaseModel

from kotovec.config.layers import SOURCE_KEYS, Layer, merge, read_preset, resolve

HEADER = "## Commented values are the preset's. Remove the `# ` before one to change it."


def render_template(preset: str, overrides: Layer, *, news: bool) -> str:
    chosen = merge({"preset": preset}, overrides)
    settings = resolve(chosen)
    # A variant such as ja-nouns-verbs shares its language's sources.
    suggested = read_preset(settings.text.language)
    values = settings.model_dump(mode="json")
    values |= {key: chosen.get(key, suggested.get(key, [])) for key in SOURCE_KEYS}
    switched_on = {*chosen, *(SOURCE_KEYS if news else ["corpora"])}
    lines = [HEADER]
    for name, section in settings:
        lines.append("")
        if isinstance(section, BaseModel):
            lines.append(f"{name}:")
            for key, value in values[name].items():
                entry = _entry(section, key, value, is_on=key in chosen.get(name, {}))
                lines += [f"  {line}" for line in entry]
        else:
            lines += _entry(settings, name, values[name], is_on=name in switched_on)
    return "\n".join(lines) + "\n"


def _entry(section: BaseModel, name: str, value: Any, *, is_on: bool) -> Iterator[str]:
    description = type(section).model_fields[name].description or ""
    yield from (f"## {line}" for line in description.splitlines())
    text = yaml.safe_dump({name: value}, allow_unicode=True, sort_keys=False)
    if isinstance(value, str) and "*" in value:  # Unquoted, an edit to */5 would not be YAML.
        text = f"{name}: {json.dumps(value, ensure_ascii=False)}"
    yield from (line if is_on else f"# {line}" for line in text.splitlines())
