"""Updates beside gensim's and beside full retrains: Wikipedia first, then the news by date."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import news
import numpy as np
from gensim.models import Word2Vec
from measure import arguments, print_table, stopwatch

import kotovec
from kotovec.config.update import UpdateSettings
from kotovec.model.model import Model
from kotovec.storage.records import Document
from kotovec.storage.versions import load_learner
from kotovec.storage.views import run_query
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.training import train
from kotovec.word2vec.schedule import epochs_for

RECIPES = {
    "classic": {"train": news.CLASSIC, "update": {"replay": UpdateSettings().replay}},
    "ja": {"train": {}},
}
HEADER = ["Model", "JWSAN", "livedoor", "New words known", "Their neighbours", "Neighbours kept"]
ESTABLISHED_COUNT = 100


class Study:
    """Models that take long to make are kept in `work`."""

    def __init__(self, data: Path, work: Path, recipe: str) -> None:
        self.data, self.work, self.recipe = data, work, recipe
        self.wiki = news.ingested(work / "wiki", data / "jawiki")
        self.news = news.ingested(work / "news", data / "livedoor")
        self.base = self._trained("base", 1, [])

    def settings(self, seed: int = 1) -> dict:
        recipe = RECIPES[self.recipe]
        train_settings = {**recipe["train"], "seed": seed, "threads": 1}
        return {**recipe, "train": train_settings, "retention": {"versions": 1}}

    def retrain(self, seed: int) -> Model:
        return self._trained(f"retrain{seed}", seed, news.by_date(self.news, 1)).registry.load()

    def updates(self, batches: int) -> Iterator[tuple[Workspace, float, bool]]:
        workspace = news.copy(self.base, self.work / f"{self.recipe}-{batches}", self.settings())
        for documents in news.by_date(self.news, batches):
            news.add(workspace, "news", documents)
            outcome = train(workspace)
            yield workspace, outcome.training_seconds, outcome.rejected

    def _trained(self, name: str, seed: int, batches: list[list[Document]]) -> Workspace:
        root = self.work / f"{self.recipe}-{name}"
        if not (root / "models/aliases.json").exists():
            workspace = news.copy(self.wiki, root, self.settings(seed))
            for documents in batches:
                news.add(workspace, "news", documents)
            train(workspace)
        return Workspace.open(root, self.settings(seed))


def gensim_updates(study: Study, updated: Workspace) -> tuple[Model, float]:
    """gensim's own way to update, from the same base vectors and on the same tokens."""
    base, settings = load_learner(study.base.registry.folder("champion")), study.base.settings.train
    peer = Word2Vec(
        sg=1,
        vector_size=settings.dim,
        window=settings.window,
        negative=settings.negatives,
        sample=settings.sample,
        alpha=settings.learning_rate,
        epochs=epochs_for(int(base.model.counts.sum()), settings),
        workers=1,
    )
    peer.build_vocab_from_freq(dict(zip(base.model.words, base.model.counts.tolist(), strict=True)))
    rows = [base.model.vocabulary.index[word] for word in peer.wv.index_to_key]
    peer.wv.vectors[:], peer.syn1neg[:] = base.model.raw[rows], base.model.output[rows]
    sql = """select list(array_to_string(tokens, ' ') order by document_id, position) as lines
             from sentences where document_id ^@ 'news:' group by batch order by batch"""
    seconds, path = 0.0, study.work / "batch.txt"
    for row in run_query(updated, sql):
        path.write_text("\n".join(row["lines"]), encoding="utf-8")
        with stopwatch() as cost:
            peer.build_vocab(corpus_file=str(path), update=True)
            peer.train(
                corpus_file=str(path), total_words=peer.corpus_total_words, epochs=peer.epochs
            )
        seconds += cost.seconds
    return news.from_gensim(peer.wv, base.model), seconds


class Judge:
    def __init__(self, study: Study) -> None:
        self.data, self.articles = study.data, news.Articles.of(study.news)
        self.base, self.retrain = study.base.registry.load(), study.retrain(2)
        self.new_words = self.articles.unknown_to(self.base)
        self.established = self.base.words[: (self.base.counts >= ESTABLISHED_COUNT).sum()]

    def row(self, name: str, model: Model) -> list[object]:
        known = np.mean([word in model.vocabulary.index for word in self.new_words])
        kept = [
            news.agreement(self.base, model, self.established, among)
            for among in (self.established, self.base.words)
        ]
        agreement = known and news.agreement(
            model, self.retrain, self.new_words, self.retrain.words
        )
        return [
            name,
            "{:.3f} / {:.3f}".format(*news.jwsan(model, self.data)),
            self.articles.accuracy(model),
            f"{known:.1%}",
            f"{agreement:.1%}",
            "{:.0%} / {:.0%}".format(*kept),
        ]


def compare(study: Study, batches: int, with_gensim: bool) -> None:
    judge = Judge(study)
    models = {"Base": judge.base, "Retrain": judge.retrain, "Second retrain": study.retrain(3)}
    rows = [judge.row(name, model) for name, model in models.items()]
    kotovec.train([["a", "b"] * 9])  # Loads the kernels, as importing gensim has loaded its own.
    seconds, rejected, found = 0.0, 0, []
    for number, (workspace, took, was_rejected) in enumerate(study.updates(batches), 1):
        seconds, rejected = seconds + took, rejected + was_rejected
        if number == batches or (number % 30 == 0):
            model = workspace.registry.load()
            rows.append(judge.row(f"After {number} of {batches} updates", model))
            found.append(f"{judge.articles.found_again(judge.base, model):.1%}")
    print(f"{study.recipe}: {rejected} rejected; training took {seconds:.1f} s.")
    print(f"Articles embedded by the base and found first by later versions: {', '.join(found)}.")
    if with_gensim:
        peer, peer_seconds = gensim_updates(study, workspace)
        rows.append(judge.row("gensim's updates", peer))
        timing = [f"{batches} updates", seconds, peer_seconds, peer_seconds / seconds]
        print_table([f"`{study.recipe}`", "Seconds", "gensim, seconds", "Ratio"], [timing])
    print_table(HEADER, rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--recipe", choices=RECIPES, default="ja")
    parser.add_argument("--batches", type=int, default=12)
    parser.add_argument("--gensim", action="store_true", help="run gensim's updates too")
    parser.add_argument("--work", type=Path, help="a folder that keeps the base and the retrains")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(options.data, options.work or Path(scratch), options.recipe)
        compare(study, options.batches, options.gensim)


if __name__ == "__main__":
    main()
