"""docs/storage.md is the description of the format, so it must keep up with the code."""

import re
from importlib import import_module
from pathlib import Path

from kotovec.model.manifest import VersionManifest
from kotovec.storage.manifest import Forgotten, Manifest, Part
from kotovec.storage.tables import Table, sentences_table

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "storage.md").read_text(encoding="utf-8")


def tables():
    yield sentences_table("FINGERPRINT")
    for path in [*ROOT.glob("storage/*.py"), *ROOT.glob("tasks/**/*.py")]:
        if "= define(" in path.read_text(encoding="utf-8"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            values = vars(import_module(f"kotovec.{name}")).values()
            yield from (value for value in values if isinstance(value, Table))


def test_it_lists_every_table_with_its_columns():
    listed = dict(
        re.findall(r"(?m)^\| `([\w/]+)` \| (\w[^|]*) \|.+\|$", PAGE.split("## The lake")[1])
    )
    assert listed == {table.name: ", ".join(table.without("batch").names) for table in tables()}


def test_it_names_every_key_of_the_manifests():
    keys = {
        key for kind in (Manifest, Part, Forgotten, VersionManifest) for key in kind.model_fields
    }
    assert {key for key in keys if f"`{key}`" not in PAGE} == set()
