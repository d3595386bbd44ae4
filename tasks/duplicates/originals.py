"""Which earlier text, if any, each new text is a copy of."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import define
from kotovec.storage.text import superseded_by
from kotovec.tasks.duplicates.signatures import MIX, WIDTH, Signatures, lengths, similarity

Indices = NDArray[np.int64]

# Of documents that are no duplicates themselves.
SIGNATURES = define("signatures", serial=pa.int64(), signature=pa.binary(8 * WIDTH))

# This many look-alikes at once are a flood, and need not be as close.
FLOOD = 100


class Copy(NamedTuple):
    row: int
    original: int
    """Its serial if `is_stored`, else its row among the new texts."""
    is_stored: bool
    reason: str


def find_copies(snapshot: Snapshot, new: Signatures, replaced: Indices) -> list[Copy]:
    """The copies among `new`. The stored documents with `replaced` serials are no originals."""
    if not len(new):
        return []
    serials, stored = _stored_candidates(snapshot, new, replaced)
    known, signatures = len(serials), np.concatenate([stored, new])
    originals = _originals(signatures, known)
    rows = np.flatnonzero(originals != np.arange(len(signatures)))
    is_exact = (signatures[rows] == signatures[originals[rows]]).all(axis=1)
    return [
        Copy(
            row - known,
            int(serials[original]) if original < known else original - known,
            original < known,
            "duplicate" if exact else "near duplicate",
        )
        for row, original, exact in zip(
            rows.tolist(), originals[rows].tolist(), is_exact, strict=True
        )
    ]


def signature_rows(serials: Indices, signatures: Signatures) -> pa.Table:
    buffers = [None, pa.py_buffer(signatures.tobytes())]
    column = pa.Array.from_buffers(pa.binary(8 * WIDTH), len(serials), buffers)
    return pa.table({"serial": serials, "signature": column})


def _originals(signatures: Signatures, known: int) -> Indices:
    """Each row's original, or itself. Only the first row to share a band is compared with it."""
    own = np.arange(len(signatures))
    originals = own.copy()
    for band in signatures.T[::-1]:
        _, first, bucket, size = np.unique(
            band, return_index=True, return_inverse=True, return_counts=True
        )
        rows = np.flatnonzero((first[bucket] != own) & (originals == own) & (own >= known))
        leaders, is_flood = first[bucket[rows]], size[bucket[rows]] >= FLOOD
        left, right = signatures[rows], signatures[leaders]
        is_copy = similarity(left, right) >= _needed(lengths(left), lengths(right), is_flood)
        originals[rows[is_copy]] = leaders[is_copy]
    while (originals[originals] != originals).any():
        originals = originals[originals]
    return originals


def _needed(
    left: NDArray[np.uint32], right: NDArray[np.uint32], is_flood: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The similarity that makes texts of these lengths copies."""
    shorter, longer = np.minimum(left, right), np.maximum(left, right)
    # Another name in a short text makes another statement; an added credit does not.
    alone = np.where(shorter < 200, np.maximum(0.8, 0.95 * shorter / longer), 0.8)
    return np.where(is_flood, np.where(shorter < 100, 0.8, 0.7), alone)


def _stored_candidates(
    snapshot: Snapshot, new: Signatures, replaced: Indices
) -> tuple[Indices, Signatures]:
    """For each band of `new`, the first stored row that has it, so memory follows `new`."""
    bands = np.sort(_band_keys(new), axis=None)
    is_open = np.ones(len(bands), bool)
    # Rules out most stored bands with one look-up, several times faster than a search.
    bits = len(bands).bit_length() + 4
    shift, sieve = np.uint64(64 - bits), np.zeros(1 << bits, bool)
    sieve[bands >> shift] = True
    gone = np.concatenate([superseded_by(snapshot, frozenset(snapshot.manifest.batches)), replaced])
    serials, signatures = [np.empty(0, np.int64)], [new[:0]]
    for stored_serials, stored in _stored(snapshot):
        keys = _band_keys(stored).ravel()
        hits = np.flatnonzero(sieve.take((keys >> shift).view(np.int64)))
        places = np.searchsorted(bands, keys[hits]) % len(bands)
        is_match = (bands[places] == keys[hits]) & is_open[places]
        rows, places = hits[is_match] // WIDTH, places[is_match]
        is_live = ~np.isin(stored_serials[rows], gone)
        taken, first = np.unique(places[is_live], return_index=True)
        is_open[taken] = False
        rows = np.unique(rows[is_live][first])
        serials.append(stored_serials[rows])
        signatures.append(stored[rows])
    return np.concatenate(serials), np.concatenate(signatures)


def _band_keys(signatures: Signatures) -> Signatures:
    return np.asarray((signatures + np.arange(WIDTH, dtype=np.uint64)) * MIX, np.uint64)


def _stored(snapshot: Snapshot) -> Iterator[tuple[Indices, Signatures]]:
    for part in snapshot.parts(SIGNATURES):
        with pq.ParquetFile(snapshot.lake.path(part)) as file:
            for rows in file.iter_batches(16_384, columns=["serial", "signature"]):
                words = np.frombuffer(rows["signature"].buffers()[1], np.uint64, len(rows) * WIDTH)
                yield rows["serial"].to_numpy(), words.reshape(-1, WIDTH)
