"""Gives copies another chance once the text that they copied has been replaced."""

from kotovec.storage.intake import store_again
from kotovec.storage.sql import Batches, query
from kotovec.storage.tables import DOCUMENTS, DROPPED, DUPLICATES, SUPERSEDED
from kotovec.storage.workspace import Workspace

STEP = "reinstate"

_OUTLIVING_COPIES = """
with revised as (
    select 'of ' || id as detail, max(replaced.batch) as batch
    from replaced join documents using (serial) group by id
)
from documents where serial in (
    select serial from dropped semi join duplicates using (serial) join revised using (detail)
    where dropped.batch < revised.batch
    except select serial from superseded
) order by serial
"""


def reinstate_copies(workspace: Workspace) -> None:
    """Each is then judged afresh, so a copy of the new revision too is left out again."""
    with workspace.lake.snapshot() as snapshot:
        if not snapshot.pending(SUPERSEDED, STEP):
            return
    with workspace.lake.transaction() as transaction:
        pending = transaction.pending(SUPERSEDED, STEP)
        copies = query(
            transaction,
            _OUTLIVING_COPIES,
            replaced=Batches(SUPERSEDED, pending),
            superseded=SUPERSEDED,
            documents=DOCUMENTS,
            dropped=DROPPED,
            duplicates=DUPLICATES,
        )
        store_again(transaction, copies, STEP)
        transaction.mark_done(STEP, transaction.batches(SUPERSEDED))
