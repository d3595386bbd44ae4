"""The words that stored text uses, for synonyms that serve a search of that text."""

import numpy as np

from kotovec.model.model import Model
from kotovec.storage.workspace import Workspace
from kotovec.tasks.documents.shelf import Shelf
from kotovec.tasks.trends.catalogue import language_of, text_of
from kotovec.word2vec.update.compounds import Compounder
from kotovec.word2vec.update.passage import join

SAMPLE_TOKENS = 8_000_000


def words_in_use(workspace: Workspace, model: Model, source: str | None) -> list[str]:
    """Those of one source or of all, the most used first."""
    with workspace.lake.snapshot() as snapshot:
        shelf = Shelf(workspace, snapshot, model, source)
        if source:
            shelf.require_documents()
        text = text_of(snapshot, model, shelf.batches)
        tokens = join(text.sample(SAMPLE_TOKENS, np.random.default_rng(0)))
    tokens = Compounder(model.manifest.compounds, language_of(model))(tokens)
    uses = tokens.counts()
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    return list(tokens.words.take(order).to_pylist())
