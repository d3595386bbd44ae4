"""A sample of the documents on a plane, by t-SNE, coloured by label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from kotovec.atomic import write_atomically
from kotovec.errors import KotovecError
from kotovec.model.arrays import Floats, unit
from kotovec.overwriting import check_replaceable
from kotovec.storage.workspace import Workspace
from kotovec.tasks.documents.encoding import Encoding
from kotovec.tasks.documents.shelf import open_shelf
from kotovec.tasks.report.charts import WIDTH, label, svg

MIN_POINTS = 5
PLOT_HEIGHT, MARGIN, LEGEND_COLUMNS, LEGEND_LINE, MAX_CHARACTERS = 560, 20, 3, 22, 20
COLOURS = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#bcbd22"),
    *("#17becf", "#1e293b", "#aec7e8", "#ffbb78", "#98df8a", "#ff9896", "#c5b0d5"),
)
OTHERS, GREY = "(others)", "#cbd5e1"
_DOTS = '<g opacity="0.8">'


def draw_map(
    workspace: Workspace,
    encoder: str,
    version: str,
    source: str | None,
    points: int,
    file: Path | None,
) -> tuple[str, int]:
    """The SVG, which is also written to `file`, and the number of documents in it."""
    seed = workspace.settings.documents.seed
    with open_shelf(workspace, version, source) as shelf:
        vectors, labels = _sample(Encoding.of(shelf, encoder), points, seed)
    if len(labels) < MIN_POINTS:
        raise KotovecError(
            f"A map needs {MIN_POINTS} documents with known words, and there are {len(labels)}."
        )
    picture = scatter(layout(vectors, seed), labels)
    if file:
        check_replaceable(file, is_map)
        write_atomically(file, picture)
    return picture, len(labels)


def is_map(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(512)
    return head.startswith(b"<svg ") and f'fill="#fff"/>{_DOTS}<circle '.encode() in head


def layout(vectors: Floats, seed: int) -> Floats:
    """Within the unit square."""
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    perplexity = min(30, (len(vectors) - 1) / 3)
    tsne = TSNE(perplexity=perplexity, max_iter=500, init="random", random_state=seed)
    with threadpool_limits(1):  # On a busy machine, its threads spend their time waiting.
        points = tsne.fit_transform(unit(vectors))
    return np.asarray((points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9))


def scatter(points: Floats, labels: Sequence[str]) -> str:
    commonest = sorted(name for name, _ in Counter(labels).most_common(len(COLOURS)))
    colours = dict(zip(commonest, COLOURS, strict=False))
    places = MARGIN + points * [WIDTH - 2 * MARGIN, PLOT_HEIGHT - 2 * MARGIN]
    dots = (
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2.5" fill="{colours.get(name, GREY)}"/>'
        for (x, y), name in zip(places.tolist(), labels, strict=True)
    )
    entries = [*colours.items(), *[(OTHERS, GREY)] * (len(set(labels)) > len(colours))]
    height = PLOT_HEIGHT + -(-len(entries) // LEGEND_COLUMNS) * LEGEND_LINE + MARGIN
    legend = ('<g text-anchor="start">', *_legend(entries), "</g>")
    return svg(height, [_DOTS, *dots, "</g>", *legend])


def _legend(entries: Sequence[tuple[str, str]]) -> Iterator[str]:
    for index, (name, colour) in enumerate(entries):
        line, column = divmod(index, LEGEND_COLUMNS)
        x, y = MARGIN + column * WIDTH // LEGEND_COLUMNS, PLOT_HEIGHT + (line + 0.5) * LEGEND_LINE
        yield f'<rect x="{x}" y="{y - 5:.0f}" width="10" height="10" fill="{colour}"/>'
        yield label(x + 16, y, name if len(name) <= MAX_CHARACTERS else name[:MAX_CHARACTERS] + "…")


def _sample(encoding: Encoding, points: int, seed: int) -> tuple[Floats, list[str]]:
    """A document without a label goes by its source. Only the sample is encoded."""
    shelf = encoding.shelf
    shelf.require_documents()
    is_chosen = np.random.default_rng(seed).permutation(len(shelf)) < points
    pieces, labels = [], list[str]()
    for rows, documents in shelf.described():
        chosen, is_chosen = np.flatnonzero(is_chosen[: len(rows)]), is_chosen[len(rows) :]
        vectors = encoding.encoder.encode(documents.take(chosen))
        known = vectors.any(axis=1)
        pieces.append(vectors[known])
        labels += [row["label"] or row["source"] for row in rows.take(chosen[known]).to_pylist()]
    return np.vstack(pieces), labels
