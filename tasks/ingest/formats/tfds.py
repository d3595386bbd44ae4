"""Shards of a TensorFlow Datasets directory, such as wiki40b: TFRecord or array_record."""

import re
import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kotovec.tasks.ingest.columns import Columns, Row
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.names import split_of
from kotovec.tasks.ingest.pieces import Piece, Record, bundles, check_record_size
from kotovec.tasks.ingest.problems import DamagedError, SkippedError
from kotovec.tasks.ingest.rows import columns_of, parse_rows

SHARD = re.compile(r"\.(tfrecord|array_record)s?(-\d+-of-\d+)?$")
FRAME = struct.Struct("<QI")


def recognises(entry: Entry) -> bool:
    return bool(SHARD.search(entry.origin.name))


def split(entry: Entry) -> Iterator[Piece]:
    is_array = ".array_record" in entry.origin.name
    columns, count = None, 0
    for records, size in bundles(_array_records(entry) if is_array else _tfrecords(entry), len):
        columns = columns or columns_of(entry.origin, enumerate(map(_row, records[:10])))
        yield Piece(partial(_parse, entry.origin, columns, count + 1, records), size)
        count += len(records)
    if entry.path and (entry.path.parent / "dataset_info.json").exists():
        _check_complete(entry.path, count)


def _check_complete(shard: Path, count: int) -> None:
    """Only the metadata shows that a shard was cut between two records."""
    from google.protobuf.json_format import ParseError
    from tensorflow_datasets.core.dataset_info import read_proto_from_builder_dir

    try:
        splits = read_proto_from_builder_dir(shard.parent).splits
    except (ValueError, ParseError):
        raise DamagedError("dataset_info.json beside it cannot be read") from None
    lengths = {split.name: split.shard_lengths for split in splits}.get(split_of(shard), [])
    number = re.search(r"-(\d+)-of-", shard.name)
    expected = dict(enumerate(lengths)).get(int(number[1]), 0) if number else 0
    if count < expected:
        raise DamagedError(f"it has {count:,} of {expected:,} records")


def _tfrecords(entry: Entry) -> Iterator[bytes]:
    while entry.stream.peek(1):
        size, _ = FRAME.unpack(entry.stream.read_exactly(FRAME.size))
        check_record_size(size)
        yield entry.stream.read_exactly(size + 4)[:size]


def _array_records(entry: Entry) -> Iterator[bytes]:
    try:
        from array_record.python.array_record_module import ArrayRecordReader
    except ImportError:
        raise SkippedError("array_record can be read only on Linux. Use a TFRecord copy") from None
    with entry.on_disk() as path:
        try:
            reader = ArrayRecordReader(str(path))
            if not reader.ok():
                raise DamagedError("its index is missing")
            for _ in range(reader.num_records()):
                yield reader.read()
        except RuntimeError as error:
            raise DamagedError(error) from None


def _parse(
    origin: Origin, columns: Columns | None, first: int, records: list[bytes]
) -> Iterator[Record]:
    return parse_rows(origin, columns, enumerate(map(_row, records), first))


def _row(record: bytes) -> Row | str:
    from google.protobuf.message import DecodeError
    from tfrecord.example_pb2 import Example

    try:
        features = Example.FromString(record).features.feature
    except DecodeError:
        return "not a tf.train.Example"
    return {
        name: [*feature.bytes_list.value, *feature.int64_list.value]
        for name, feature in sorted(features.items())
    }
