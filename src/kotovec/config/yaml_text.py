"""YAML whose values stay text, for the settings' own types to convert.

YAML's guesses would turn the stop word `no` into False, the source 3.10 into 3.1 and 3:30 into 210.
"""

import re
from typing import Any

import yaml

from kotovec.errors import KotovecError

_NULLS = ("", "~", "null", "Null", "NULL")
# Pasted and Japanese text bring these spaces, which YAML does not take for spaces.
_WIDE_SPACE = re.compile("\u00a0|\u3000".encode())
_LAYOUT = re.compile(rb"(?m)^(?:[ -]|\w+:|%s)+" % _WIDE_SPACE.pattern)


def parse_mapping(text: bytes, origin: str) -> dict[str, Any]:
    plain = _LAYOUT.sub(lambda layout: _WIDE_SPACE.sub(b" ", layout[0]), text)
    values = _parse(plain, origin) or {}
    if not isinstance(values, dict):
        raise KotovecError(f"{origin} must hold `key: value` lines.")
    # A section whose lines are all commented out reads as null.
    return {key: value for key, value in values.items() if value is not None}


def parse_value(text: str, origin: str) -> Any:
    """Only a list, a mapping or a quoted value is YAML, so a cron line needs no inner quotes."""
    text = text.strip()
    if text.startswith(("[", "{", '"', "'")):
        return _parse(text, origin)
    return None if text in _NULLS else text


def _parse(text: str | bytes, origin: str) -> Any:
    try:
        node = yaml.compose(text, yaml.BaseLoader)
        return node and _value(node)
    except yaml.MarkedYAMLError as error:
        raise KotovecError(f"{origin} is not valid YAML {_explain(error)}.") from None
    except yaml.YAMLError:
        raise KotovecError(f"{origin} is not text in UTF-8. Save it as that.") from None


def _explain(error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark
    assert mark
    line = str(mark.get_snippet(0)).splitlines()[0].strip()
    is_bare_star = "alias" in f"{error.context}{error.problem}"
    problem = "a value that starts with * needs quotes" if is_bare_star else error.problem
    return f"at line {mark.line + 1}, `{line}`: {problem}"


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in _NULLS else node.value
    if isinstance(node, yaml.SequenceNode):
        return list(map(_value, node.value))
    return _mapping(node.value)


def _mapping(entries: list[tuple[yaml.Node, yaml.Node]]) -> dict[str, Any]:
    """YAML keeps only the last of a repeated key, which would lose a section pasted higher up."""
    nodes: dict[str, yaml.Node] = {}
    for key, node in entries:
        name = str(key.value)
        earlier = nodes.get(name)
        if isinstance(earlier, yaml.MappingNode) and isinstance(node, yaml.MappingNode):
            nodes[name] = yaml.MappingNode(node.tag, earlier.value + node.value)
        elif earlier is None or _value(earlier) is None:
            nodes[name] = node
        elif _value(node) not in (None, _value(earlier)):
            problem = f"{name} is also set further up; keep one of the two"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
    return {name: _value(node) for name, node in nodes.items()}
