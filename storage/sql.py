"""DuckDB over the lake's files. Connections are in memory, so they never block each other."""

import glob
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import duckdb
import pyarrow as pa

from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import Table


@dataclass(frozen=True)
class Batches:
    """Some batches of a table, for which only their files are read."""

    table: Table
    numbers: frozenset[int] | set[int]


def connect(file: str = ":memory:") -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(file, config={"autoinstall_known_extensions": False})
    connection.execute("set global TimeZone = 'UTC'; set enable_progress_bar = false")
    return connection


_shared_database = cache(connect)


def cursor() -> duckdb.DuckDBPyConnection:
    """Connecting takes 15 ms, so queries share a database. Create only `temp` objects in it."""
    connection = _shared_database().cursor()
    connection.execute("set enable_progress_bar = false")
    return connection


def query(
    snapshot: Snapshot,
    sql: str,
    parameters: Sequence[object] = (),
    /,
    **relations: Table | Batches | pa.Table,
) -> pa.Table:
    """Run `sql`, in which each keyword names its lake table or Arrow table."""
    with cursor() as connection:
        for name, relation in relations.items():
            if isinstance(relation, Table | Batches):
                connection.execute(f"create temp view {name} as from {scan(snapshot, relation)}")
            else:
                connection.register(name, relation)
        return connection.sql(sql, params=parameters or None).to_arrow_table()


def scan(snapshot: Snapshot, relation: Table | Batches) -> str:
    """SQL for the stored rows, old revisions included."""
    table, numbers = (
        (relation, None) if isinstance(relation, Table) else (relation.table, relation.numbers)
    )
    paths = [str(snapshot.lake.path(part)) for part in snapshot.parts(table, numbers)]
    if not paths:
        return empty_relation(table.schema)
    files = f"read_parquet({_list(map(glob.escape, paths))}, hive_partitioning = false)"
    return files if numbers is None else f"(from {files} where batch in {sorted(numbers)})"


@cache
def empty_relation(schema: pa.Schema) -> str:
    with cursor() as connection:
        types = connection.from_arrow(schema.empty_table()).types
    columns = (f'null::{kind} as "{name}"' for name, kind in zip(schema.names, types, strict=True))
    return f"(select {', '.join(columns)} limit 0)"


def literal(text: str | None) -> str:
    """For view definitions, which take no parameters."""
    return "null" if text is None else "'" + text.replace("'", "''") + "'"


def _list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]"
