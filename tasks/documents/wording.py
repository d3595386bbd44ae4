"""What the stored sentences say about words. They are tokenised already, unlike documents."""

import logging
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kotovec.documents.frequencies import Frequencies
from kotovec.model.model import Model
from kotovec.storage.tables import DOCUMENTS
from kotovec.storage.text import POSITION_BITS
from kotovec.storage.workspace import Workspace
from kotovec.tasks.documents.shelf import Shelf
from kotovec.tasks.trends.catalogue import text_of
from kotovec.tasks.trends.mentions import latest_passages
from kotovec.word2vec.update.compounds import Compounder
from kotovec.word2vec.update.passage import Passage, join

log = logging.getLogger(__name__)

SAMPLE_TOKENS = 8_000_000


def frequencies(shelf: Shelf) -> Frequencies:
    """Over every source, so that a vector does not depend on which one is asked for."""
    whole = replace(shelf, source=None, labelled_only=False)
    text = text_of(whole.snapshot, whole.model, whole.batches)

    def count() -> pa.Table:
        counted = Frequencies.of(map(whole_documents, latest_passages(text)))
        return counted.table.replace_schema_metadata({"documents": str(counted.documents)})

    table = whole.cached(("frequencies", whole.snapshot.parts(text.table)), count)
    return Frequencies(table, int(table.schema.metadata[b"documents"]))


def whole_documents(sentences: Passage) -> Passage:
    """Each has the key of its first sentence."""
    firsts = np.flatnonzero(np.diff(sentences.keys >> POSITION_BITS, prepend=-1))
    offsets = sentences.offsets[np.append(firsts, -1)]
    return replace(sentences, offsets=offsets, keys=sentences.keys[firsts])


def words_in_use(workspace: Workspace, model: Model, source: str | None) -> list[str]:
    """Those of one source or of all, the most used first."""
    with workspace.lake.snapshot() as snapshot:
        shelf = Shelf(workspace, snapshot, model, source)
        if source:
            shelf.require_documents()
            _warn_if_unlearned(shelf)
        text = text_of(snapshot, model, shelf.batches)
        tokens = join(text.sample(SAMPLE_TOKENS, np.random.default_rng(0)))
    tokens = Compounder(model.manifest.compounds, model.manifest.language)(tokens)
    uses = tokens.counts()
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    return list(tokens.words.take(order).to_pylist())


def _warn_if_unlearned(shelf: Shelf) -> None:
    if shelf.snapshot.parts(DOCUMENTS, shelf.batches - set(shelf.model.manifest.batches)):
        log.warning(
            "%s has not learned all of %r, so words that are new there are left out. "
            "Run `kotovec train` first.",
            shelf.version,
            shelf.source,
        )
