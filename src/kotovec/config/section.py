from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator


class Section(BaseModel):
    """A group of settings. A field's docstring is its help in kotovec.yaml and the Prefect UI."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _spell_choice(cls, value: Any, info: ValidationInfo) -> Any:
        return as_choice(value, cls.model_fields[str(info.field_name)].annotation)


def as_choice(value: Any, annotation: Any) -> Any:
    """The annotation's choice that `value` spells in another case or width, else `value`."""
    typed = normalize("NFKC", value).casefold() if isinstance(value, str) else None
    return next((c for c in _choices(annotation) if str(c).casefold() == typed), value)


def _choices(annotation: Any) -> Iterator[Any]:
    for inner in get_args(annotation):
        yield from [inner] if get_origin(annotation) is Literal else _choices(inner)
