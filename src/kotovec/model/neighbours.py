"""Exact nearest neighbours by cosine, for one query or many."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from kotovec.model.arrays import Floats, Longs, unit

QUERIES_AT_ONCE = 1024
SCORES_AT_ONCE = 1 << 21
"""Few enough to stay in the cache between the product and the comparison."""
SCORES_WORTH_THREADS = 1 << 27


def nearest(vectors: Floats, lengths: Floats, queries: Floats, topn: int) -> tuple[Longs, Floats]:
    """The rows nearest each query and their cosines, both [queries, topn], best first."""
    topn = max(0, min(topn, len(vectors)))
    ids = np.zeros((len(queries), topn), np.int64)
    scores = np.zeros((len(queries), topn), np.float32)

    def search(rows: Longs) -> None:
        for start in range(0, len(rows) if topn else 0, QUERIES_AT_ONCE):
            part = rows[start : start + QUERIES_AT_ONCE]
            ids[part], scores[part] = _search(vectors, lengths, unit(queries[part]), topn)

    if len(queries) * len(vectors) < SCORES_WORTH_THREADS:
        search(np.arange(len(queries)))
    else:
        _share_out(search, np.arange(len(queries)))
    return ids, scores


def nearest_others(
    vectors: Floats, lengths: Floats, rows: Longs, topn: int
) -> tuple[Longs, Floats]:
    """Like `nearest`, for some of the rows themselves, each left out of its own list."""
    found, scores = nearest(vectors, lengths, vectors[rows], topn + 1)
    others = np.argsort(found == np.asarray(rows)[:, None], kind="stable")[:, :-1]
    return np.take_along_axis(found, others, 1), np.take_along_axis(scores, others, 1)


def _share_out(search: Callable[[Longs], None], rows: Longs) -> None:
    """BLAS's own threads would wait for each other at every block, and idle between blocks."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas") as limits:
        threads = limits.get_original_num_threads()["blas"] or 1
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(search, np.array_split(rows, threads)))


def _search(vectors: Floats, lengths: Floats, queries: Floats, topn: int) -> tuple[Longs, Floats]:
    """Only scores that beat a query's current list are kept, so nothing large is ever sorted."""
    size = max(topn, SCORES_AT_ONCE // len(queries))
    ids = np.zeros((len(queries), topn), np.int64)
    best = np.full((len(queries), topn), -np.inf, np.float32)
    for start in range(0, len(vectors), size):
        scores = _cosines(queries, vectors[start : start + size], lengths[start : start + size])
        floor = best[:, -1:] if start else np.partition(scores, -topn)[:, [-topn]]
        found = np.flatnonzero(scores > floor if start else scores >= floor)
        rows, columns = np.divmod(found, scores.shape[1])
        ids, best = _merge(ids, best, rows, start + columns, scores.ravel()[found])
    return ids, best


def _cosines(queries: Floats, vectors: Floats, lengths: Floats) -> Floats:
    """Divides whichever is smaller: the vectors or the products."""
    if len(queries) > vectors.shape[1]:
        return queries @ (vectors / lengths[:, None]).T
    return queries @ vectors.T / lengths


def _merge(
    ids: Longs, best: Floats, rows: Longs, new: Longs, scores: Floats
) -> tuple[Longs, Floats]:
    """Add candidates, given in the order of their rows, to each row's sorted list."""
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    room = ((0, 0), (0, places.max(initial=-1) + 1))
    all_ids, all_scores = np.pad(ids, room), np.pad(best, room, constant_values=-np.inf)
    topn = ids.shape[1]
    all_ids[rows, topn + places], all_scores[rows, topn + places] = new, scores
    order = np.argsort(-all_scores, kind="stable")[:, :topn]
    return np.take_along_axis(all_ids, order, 1), np.take_along_axis(all_scores, order, 1)
