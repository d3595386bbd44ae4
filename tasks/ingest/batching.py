"""Gathers what workers parse, and commits it with the record of how far each file was read."""

from dataclasses import dataclass, field

import pyarrow as pa

from kotovec.storage.intake import add_documents, batches_of
from kotovec.storage.lake import Lake, Transaction
from kotovec.storage.manifest import digest
from kotovec.storage.records import Drop, document_rows
from kotovec.tasks.ingest.identity import CLAIMS, Claimant, Identities
from kotovec.tasks.ingest.ledger import Ledger, Place, Reading
from kotovec.tasks.ingest.parsing import Parcel
from kotovec.tasks.ingest.problems import DamagedError, TooLargeError
from kotovec.tasks.ingest.remarks import Remarks
from kotovec.tasks.ingest.repeats import Repeats
from kotovec.tasks.tally import Tally

STEP = "ingest"
BATCH_BYTES = 32 << 20
BATCH_ROWS = 100_000


@dataclass
class Batcher:
    lake: Lake
    ledger: Ledger
    identities: Identities
    tally: Tally
    remarks: Remarks = field(default_factory=Remarks)
    readings: dict[str, Reading] = field(default_factory=dict)
    """Those that have moved on since the last commit."""
    _tables: list[pa.Table] = field(default_factory=list)
    _places: list[Place] = field(default_factory=list)
    _drops: list[Drop] = field(default_factory=list)

    def note(self, reading: Reading, parcel: Parcel) -> None:
        self.readings[reading.file] = reading
        reading.pieces += 1
        reading.documents += parcel.documents
        reading.finished = parcel.is_last
        origin = parcel.origin
        place = Place(reading.file, digest(origin.member), reading.number, origin.name)
        self._places += [place] * parcel.documents
        self._drops += parcel.drops
        self.remarks.note(parcel.drops)
        for drop in parcel.drops:
            if drop.reason in (DamagedError.reason, TooLargeError.reason) and not reading.failure:
                reading.failure = f"Could not finish {drop.url}: {drop.detail}."

    def add(self, rows: pa.Table) -> None:
        """Take the rows of the parcels noted since the last call."""
        self._tables.append(rows)
        size = sum(table.nbytes for table in self._tables)
        if size >= BATCH_BYTES or len(self._places) + len(self._drops) >= BATCH_ROWS:
            self.commit()

    def commit(self) -> None:
        if not self.readings:
            return
        source = self.identities.source
        rows = pa.concat_tables(self._tables or [document_rows(source, [])])
        with self.lake.transaction() as transaction:
            repeats = Repeats(transaction, source, rows["id"].to_pylist(), self._places)
            claimants = map(Claimant, repeats.numbered(), rows["digest"].to_pylist(), self._places)
            ids, claims = self.identities.assign(transaction, list(claimants), self.ledger.commit)
            rows = rows.drop_columns("id").append_column("id", pa.array(ids, pa.string()))
            intake = add_documents(transaction, source, STEP, rows, self._drops)
            batch = intake.batch or _some_batch(transaction, source)
            transaction.append(CLAIMS, claims, batch)
            repeats.record(self.readings.values(), batch)
            self.ledger.record(transaction, self.readings.values(), batch)
        self.tally.counts[source] += intake.counts
        self.tally.batches.update([intake.batch] if intake.batch else [])
        self.readings, self._tables, self._places, self._drops = {}, [], [], []


def _some_batch(transaction: Transaction, source: str) -> int:
    """Bookkeeping alone opens no batch if it can help it, so that later steps see nothing new."""
    own = batches_of(transaction, source)
    return max(own) if own else transaction.open_batch(source, STEP)
