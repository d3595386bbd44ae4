"""Takes quoted text out of the stored run reports, for `forget`. Needs no server."""

import sqlite3
from contextlib import closing
from itertools import product

from kotovec.flows.environment import home
from kotovec.storage.workspace import Workspace
from kotovec.tasks.report.summary import DROPS_TITLE

_WORD_LISTS = "('kotovec-model-card', 'kotovec-trends', 'kotovec-document-map')"
# The drops are a run report's last section, and its only one with addresses and sentences.
_STATEMENTS = (
    "delete from {table} where key in " + _WORD_LISTS,
    """update {table} set data = substr(data, 1, instr(data, :heading) - 1) || '"'
       where instr(data, :heading)""",
)


def forget_examples(workspace: Workspace) -> None:
    file = home(workspace) / "prefect.db"
    if not file.exists():
        return
    with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as connection:
        for statement, table in product(_STATEMENTS, ("artifact", "artifact_collection")):
            connection.execute(statement.format(table=table), {"heading": f"## {DROPS_TITLE}"})
        connection.execute("delete from events where event like 'prefect.artifact%'")
        connection.executescript("vacuum; pragma wal_checkpoint(truncate)")
