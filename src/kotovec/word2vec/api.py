"""The trainer as a plain library call."""

from typing import Any

from kotovec.config.layers import read_preset, validate
from kotovec.config.train import TrainSettings
from kotovec.model.manifest import VersionManifest
from kotovec.model.model import Model
from kotovec.progress import progress
from kotovec.word2vec.encoding import Sentences, encode
from kotovec.word2vec.engines.cuda_check import check_engine
from kotovec.word2vec.fit import fit
from kotovec.word2vec.position import Position
from kotovec.word2vec.schedule import epochs_for
from kotovec.word2vec.serving import serve
from kotovec.word2vec.weights import Weights


def train(sentences: Sentences, *, preset: str | None = None, **settings: Any) -> Model:
    """Train on lists of tokens, read once, or on the path of a file of space-separated lines.

    The keywords are the `train.*` settings, laid over those of `preset` if one is named.
    """
    defaults = read_preset(preset).get("train", {}) if preset else {}
    chosen = validate(TrainSettings, {**defaults, **settings})
    check_engine(chosen)
    words, counts, corpus = encode(sentences, chosen)
    weights = Weights.random(len(words), chosen.dim, chosen.seed)
    total, done = len(corpus) * epochs_for(len(corpus), chosen), Position()
    with progress("Training", total, "token") as advance:
        for position in fit(weights, corpus, counts, chosen):
            advance(int(total * (position.fraction - done.fraction)))
            done = position
    manifest = VersionManifest(
        settings={"train": chosen.model_dump(mode="json")}, losses=done.losses
    )
    return serve(words, counts, weights, chosen, manifest)
