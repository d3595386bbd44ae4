"""Parquet, such as the Hugging Face copies of Wikipedia and wiki40b."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from kotovec.tasks.ingest.columns import Columns, find_columns
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record
from kotovec.tasks.ingest.problems import DamagedError
from kotovec.tasks.ingest.rows import columns_of, parse_rows
from kotovec.tasks.ingest.stream import CHUNK_BYTES

BATCH_ROWS = 500


def recognises(entry: Entry) -> bool:
    return entry.head.startswith(b"PAR1")


def split(entry: Entry) -> Iterator[Piece]:
    with entry.on_disk() as path, path.open("rb") as data:
        try:
            file = pq.ParquetFile(data, buffer_size=CHUNK_BYTES, pre_buffer=False)
            yield from _pieces(entry.origin, file)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise DamagedError(error) from None


def _pieces(origin: Origin, file: pq.ParquetFile) -> Iterator[Piece]:
    names, columns, number = file.schema_arrow.names, None, 1
    # Other columns may be huge, such as embeddings or images.
    wanted = find_columns(names, origin.options).names
    wanted += ["wikidata_id"] if "wikidata_id" in names and "wikidata_id" not in wanted else []
    for batch in file.iter_batches(BATCH_ROWS, columns=wanted, use_threads=False):
        columns = columns or columns_of(origin, enumerate(_rows(batch)), names)
        yield Piece(partial(_parse, origin, columns, number, batch), batch.nbytes)
        number += len(batch)


def _parse(
    origin: Origin, columns: Columns | None, first: int, rows: pa.RecordBatch
) -> Iterator[Record]:
    return parse_rows(origin, columns, enumerate(_rows(rows), first))


def _rows(batch: pa.RecordBatch) -> list[dict[str, object]]:
    # As strings, times need no pandas; as bytes, bad UTF-8 spoils only its own row.
    kinds = {pa.types.is_timestamp: pa.string(), pa.types.is_string: pa.binary()}
    schema = [
        (field.name, next((to for test, to in kinds.items() if test(field.type)), field.type))
        for field in batch.schema
    ]
    return list(batch.cast(pa.schema(schema)).to_pylist())
