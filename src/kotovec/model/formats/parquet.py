"""A row for each word: `word`, `spelling`, `count` and `vector`."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kotovec.model.model import Model

ROWS_IN_A_GROUP = 50_000


def write(model: Model, path: Path) -> None:
    table = pa.table(
        {
            "word": pa.array(model.keys(), pa.string()),
            "spelling": pa.array(
                [model.spellings_at(i)[0] for i in range(len(model))], pa.string()
            ),
            "count": model.counts,
            "vector": pa.FixedSizeListArray.from_arrays(model.vectors.ravel(), model.dim),
        }
    )
    with path.open("wb") as file:
        pq.write_table(table, file, ROWS_IN_A_GROUP, use_dictionary=False, compression="zstd")
