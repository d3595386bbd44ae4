"""The views that users query, in memory for `kotovec sql` and in catalog.duckdb for notebooks."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

from kotovec.atomic import atomic, write_atomically
from kotovec.errors import KotovecError
from kotovec.storage.lake import Snapshot
from kotovec.storage.registry import Registry
from kotovec.storage.sql import connect, cursor, empty_relation, literal, scan
from kotovec.storage.tables import DOCUMENTS, DROPPED, PAGES, SUPERSEDED, TIMESTAMP, sentences_table
from kotovec.storage.workspace import Workspace

CATALOG_FILE = "catalog.duckdb"
HOME_FILE = ".catalog-home"
ROWS_AT_A_TIME = 2048

_PARAGRAPHS = """
    select id as document_id, generate_subscripts(found, 1) - 1 as position, title,
           unnest(found).section as section, unnest(found).text as text
    from (
        select id, title, coalesce(
            [{'section': span.section, 'text': text[span.start + 1 : span."end"]}
             for span in outline],
            [{'section': null::varchar, 'text': line}
             for line in regexp_split_to_array(text, '\\r?\\n') if trim(line, ' \t\u3000') != '']
        ) as found
        from %s
    )"""

_MODELS = pa.schema(
    {
        "version": pa.string(),
        "parent": pa.string(),
        "kind": pa.string(),
        "created_at": TIMESTAMP,
        "metrics": pa.string(),
    }
)


def stream_query(workspace: Workspace, sql: str) -> Iterator[dict[str, Any]]:
    follow_move(workspace)
    with workspace.lake.snapshot() as snapshot, cursor() as connection:
        _create_views(connection, snapshot, workspace.registry, "temp view")
        try:
            if (result := connection.sql(sql)) is not None:
                # Selecting again numbers the columns that share a name.
                for rows in result.select("*").to_arrow_reader(ROWS_AT_A_TIME):
                    yield from rows.to_pylist()
        except (duckdb.Error, OSError) as error:
            raise KotovecError(f"The query failed. {error}") from None


def run_query(workspace: Workspace, sql: str) -> list[dict[str, Any]]:
    return list(stream_query(workspace, sql))


def write_catalog(workspace: Workspace) -> None:
    """Replace the file whole: a notebook that holds the old one open then blocks nobody."""
    with (
        workspace.lock("catalog", quietly=True),
        workspace.lake.snapshot() as snapshot,
        atomic(workspace.root / CATALOG_FILE) as draft,
        # DuckDB cannot write under a path that has a question mark.
        TemporaryDirectory() as scratch,
    ):
        with connect(f"{scratch}/{CATALOG_FILE}") as connection:
            _create_views(connection, snapshot, workspace.registry, "view")
        shutil.copyfile(f"{scratch}/{CATALOG_FILE}", draft)
    write_atomically(workspace.root / HOME_FILE, str(workspace.root))


def follow_move(workspace: Workspace) -> None:
    """Views hold absolute paths, so a moved or copied workspace needs a new catalog."""
    with suppress(OSError):  # It has no catalog yet, or is read-only.
        if (workspace.root / HOME_FILE).read_text("utf-8") != str(workspace.root):
            write_catalog(workspace)


def _create_views(
    connection: duckdb.DuckDBPyConnection, snapshot: Snapshot, registry: Registry, kind: str
) -> None:
    def newest(stored: str) -> str:
        superseded = f"select serial from {scan(snapshot, SUPERSEDED)}"
        return f"(from {stored} where serial not in ({superseded}))"

    documents = newest(scan(snapshot, DOCUMENTS))
    sentences = newest(scan(snapshot, sentences_table(snapshot.manifest.tokenizer)))
    views = {
        "pages": f"select * exclude (listed_title, listed_at) from {scan(snapshot, PAGES)}",
        "documents": f"select * exclude (serial, outline, digest) from {documents}",
        "paragraphs": _PARAGRAPHS % documents,
        "sentences": f"select * exclude (serial) from {sentences}",
        "dropped": f"select * exclude (serial) from {scan(snapshot, DROPPED)}",
        "models": f"select * replace (metrics::json as metrics) from ({_models(registry)})",
    }
    for name, definition in views.items():
        connection.execute(f"create {kind} {name} as {definition}")


def _models(registry: Registry) -> str:
    rows = [
        f"select {literal(m.version)}, {literal(m.parent)}, {literal(m.kind)}, "
        f"{literal(m.created_at.isoformat())}::timestamptz, {literal(json.dumps(m.metrics))}"
        for m in registry.manifests()
    ]
    return " union all ".join([empty_relation(_MODELS), *rows])
