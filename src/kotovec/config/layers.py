"""Builds the settings from a preset, the workspace's file and overrides, in that order."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from kotovec.config.section import as_choice
from kotovec.config.settings import Preset, Settings
from kotovec.config.yaml_text import parse_mapping, parse_value
from kotovec.errors import KotovecError

Layer = Mapping[str, Any]
SectionT = TypeVar("SectionT", bound=BaseModel)

# A preset only suggests these: nothing is downloaded or crawled unless kotovec.yaml lists it.
SOURCE_KEYS = ("corpora", "sites")


def read_preset(name: object) -> dict[str, Any]:
    if (name := as_choice(name, Preset)) not in get_args(Preset):
        raise KotovecError(f"Unknown preset {name!r}. Choose from {', '.join(get_args(Preset))}.")
    return parse_mapping(files("kotovec.configs").joinpath(f"{name}.yaml").read_bytes(), "preset")


def read_file(path: Path) -> Layer:
    return parse_mapping(path.read_bytes(), str(path)) if path.exists() else {}


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Turn ["train.dim=300"] into {"train": {"dim": 300}}."""
    layer: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise KotovecError(f"--set takes KEY=VALUE, such as train.dim=300, not {assignment!r}.")
        value = parse_value(text, f"--set {key}")
        for name in reversed(key.strip().split(".")):
            value = {name: value}
        layer = merge(layer, value)
    return layer


def resolve(*layers: Layer) -> Settings:
    """Lay `layers` over the preset that they name. Later ones win."""
    chosen = merge(*layers)
    preset = read_preset(chosen.get("preset", "ja"))
    defaults = {key: value for key, value in preset.items() if key not in SOURCE_KEYS}
    return validate(Settings, merge(defaults, chosen))


def merge(*layers: Layer) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            below = merged.get(key)
            both_nest = isinstance(below, Mapping) and isinstance(value, Mapping)
            merged[key] = merge(below or {}, value) if both_nest else value
    return merged


def validate(section: type[SectionT], values: Layer) -> SectionT:
    try:
        return section.model_validate(values)
    except ValidationError as error:
        raise KotovecError(" ".join(_explain(section, e) for e in error.errors())) from None


def _explain(section: type[BaseModel], error: ErrorDetails) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        known = _keys(section)
        same_name = [k for k in known if k.rpartition(".")[2] == key.rpartition(".")[2]]
        nearest = same_name or get_close_matches(key, known, n=1, cutoff=0)
        return f"Unknown setting {key}. Did you mean {nearest[0]}?"
    if error["type"] == "missing":
        return f"The setting {key} is missing."
    return f"Bad setting {key} = {error['input']}: {error['msg'].removeprefix('Value error, ')}."


def _keys(annotation: Any, prefix: str = "") -> list[str]:
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys(inner, prefix)]
    return [
        key
        for name, field in annotation.model_fields.items()
        for key in (prefix + name, *_keys(field.annotation, f"{prefix}{name}."))
    ]
