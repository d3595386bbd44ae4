"""Document encoders: their accuracy beside TF-IDF, and their speed beside gensim."""

import ast
import gzip
import json
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measure import arguments, print_table, stopwatch
from news import ingested
from threadpoolctl import threadpool_limits
from updates import Study

import kotovec
from kotovec.atomic import write_atomically
from kotovec.config.documents import DocumentSettings
from kotovec.config.ingest import Corpus
from kotovec.documents.classification import Method, split, tfidf_answers
from kotovec.documents.doc2vec.engine import DIM, LEARNING_RATE
from kotovec.documents.encoders import fit_encoder
from kotovec.documents.tokens import documents_of, token_lists
from kotovec.model.model import Model
from kotovec.storage.views import run_query
from kotovec.storage.workspace import Workspace
from kotovec.tasks.duplicates.mark import mark_duplicates
from kotovec.tasks.ingest.corpora import ingest
from kotovec.tasks.sentences.build import build_sentences
from kotovec.tasks.train.training import train as train_words
from kotovec.word2vec.engines.engine import thread_count

ENCODERS = ["mean", "mean+forest", "sif", "tfidf", "keywords", "buckets", "dbow", "dm", "gru"]
SLOW = {"gru", "mean+forest"}
"""These are measured on one split."""
SEEDS = [1, 2, 3]
GRU_EPOCHS = {"ja": 1, "en": 5}
DOC2VEC = {"window": 8, "min_count": 19, "sample": 1e-3, "epochs": 5}


def livedoor(options: Namespace) -> list[tuple[str, str]]:
    news = ingested(options.work / "news", options.data / "livedoor")
    rows = run_query(news, "select label, text from documents order by id")
    return [(row["label"], row["text"]) for row in rows]


def without_repeated_lines(options: Namespace) -> list[tuple[str, str]]:
    """Each site's standing lines give its label away."""
    articles = [(label, text.splitlines()) for label, text in livedoor(options)]
    seen = Counter(line for _, lines in articles for line in set(lines))
    return [(label, "\n".join(x for x in lines if seen[x] < 5)) for label, lines in articles]


def amazon(options: Namespace) -> list[tuple[str, str]]:
    examples = []
    with gzip.open(options.data / "amazon-qa/qa_Appliances.json.gz", "rt") as lines:
        for line in lines:
            try:
                record = ast.literal_eval(line)
            except SyntaxError:
                continue
            examples += [(label, record[label]) for label in ("question", "answer")]
    return examples


SETS = {
    "livedoor": ("ja", livedoor),
    "stripped": ("ja", without_repeated_lines),
    "amazon": ("en", amazon),
}


@dataclass
class Split:
    model: Model
    """Of the Wikipedia sample alone."""
    train: list[list[str]]
    test: list[list[str]]
    train_labels: np.ndarray
    test_labels: np.ndarray

    @classmethod
    def of(cls, options: Namespace, name: str, seed: int) -> "Split":
        model = word_model(options, SETS[name][0])
        labels, tokens = examples(options, name, model)
        rows = split(labels, seed)
        train, test = ([tokens[row] for row in part] for part in rows)
        return cls(model, train, test, *(labels[part] for part in rows))

    def accuracy(self, method: Method, train: object, test: object) -> float:
        classifier = method.new_classifier().fit(train, self.train_labels)
        return np.mean(
            classifier.classes_[classifier.predict_proba(test).argmax(1)] == self.test_labels
        )


def examples(options: Namespace, name: str, model: Model) -> tuple[np.ndarray, list[list[str]]]:
    if not (path := options.work / f"{name}.json").exists():
        labels, texts = zip(*SETS[name][1](options), strict=True)
        tokens = token_lists(texts, model.manifest.tokenizer).to_pylist()
        write_atomically(path, json.dumps([labels, tokens], ensure_ascii=False))
    labels, tokens = json.loads(path.read_bytes())
    return np.array(labels), tokens


def word_model(options: Namespace, language: str) -> Model:
    if language == "ja":
        return Study(options.data, options.work, "ja").base.registry.load()
    english = Workspace.open(options.work / "en-base", {"preset": "en"})
    if not english.registry.champion():
        ingest(english, [Corpus(path=str(options.data / "enwiki"))])
        for step in (mark_duplicates, build_sentences, train_words):
            step(english)
    return english.registry.load()


def accuracy(options: Namespace) -> None:
    for name in options.sets:
        results = defaultdict(list)
        for seed in options.seeds:
            part = Split.of(options, name, seed)
            train, test = documents_of(part.train, None), documents_of(part.test, None)
            with stopwatch() as cost:
                answers = tfidf_answers(train, part.train_labels, test)
            results["TF-IDF"].append((np.mean(answers == part.test_labels), cost.cpu_seconds))
            for choice in options.encoders:
                encoder, _, classifier = choice.partition("+")
                if choice in SLOW and seed != options.seeds[0]:
                    continue
                epochs = GRU_EPOCHS[SETS[name][0]] if encoder == "gru" else None
                settings = DocumentSettings(epochs=epochs, seed=seed, threads=options.threads)
                method = Method(part.model, encoder, classifier or "logistic", settings)
                with stopwatch() as cost:
                    encode = method.fit_encoder(train)
                    score = part.accuracy(method, encode(train), encode(test))
                results[choice].append((score, cost.cpu_seconds))
        rows = [
            [choice, *np.mean(runs, axis=0), " ".join(f"{run[0]:.4f}" for run in runs)]
            for choice, runs in results.items()
        ]
        print_table([name, "Accuracy", "CPU s", "Each split"], rows)


def embedding(options: Namespace) -> None:
    part = Split.of(options, "livedoor", SEEDS[0])
    documents, keyed = part.train + part.test, part.model.to_gensim()
    vectorizer = kotovec.DocumentVectorizer(part.model, "mean").fit([])
    runs: dict[str, Callable[[], object]] = {
        "kotovec": lambda: vectorizer.transform(documents),
        "gensim": lambda: [keyed.get_mean_vector(d, pre_normalize=False) for d in documents],
    }
    costs, vectors = {}, {}
    for name, run in runs.items():
        with stopwatch() as costs[name]:
            vectors[name] = run()
    np.testing.assert_allclose(vectors["kotovec"], vectors["gensim"], atol=1e-4)
    rows = [
        [name, cost.seconds, cost.cpu_seconds, costs["gensim"].seconds / cost.seconds]
        for name, cost in costs.items()
    ]
    print_table(["Means of token lists", "Seconds", "CPU s", "Ratio to gensim"], rows)


def doc2vec(options: Namespace) -> None:
    """Both train words too, from lists of tokens, and both infer every vector that is scored."""
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    part = Split.of(options, "livedoor", SEEDS[0])
    settings = DocumentSettings(**DOC2VEC, threads=options.threads)
    method = Method(part.model, "dbow", "logistic", settings)
    sample = documents_of(part.train[:50], None)
    fit_encoder("dbow", part.model, sample, settings).encode(sample)  # Compiles the kernels.
    with stopwatch() as ours:
        train = documents_of(part.train, None)
        encoder = fit_encoder("dbow", part.model, train, settings)
    vectors = encoder.encode(train), encoder.encode(documents_of(part.test, None))
    rows = [["kotovec", ours.seconds, ours.cpu_seconds, part.accuracy(method, *vectors)]]

    tagged = [TaggedDocument(tokens, [row]) for row, tokens in enumerate(part.train)]
    same = {**DOC2VEC, "vector_size": DIM, "alpha": LEARNING_RATE}
    with stopwatch() as theirs:
        peer = Doc2Vec(tagged, dm=0, dbow_words=1, workers=thread_count(settings), **same)
    vectors = [np.array(list(map(peer.infer_vector, each))) for each in (part.train, part.test)]
    rows.append(["gensim", theirs.seconds, theirs.cpu_seconds, part.accuracy(method, *vectors)])
    header = ["DBOW training", "Seconds", "CPU s", "Accuracy", "Ratio to gensim"]
    print_table(header, [[*row, theirs.seconds / row[1]] for row in rows])


PARTS = {part.__name__: part for part in (accuracy, embedding, doc2vec)}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--work", type=Path, help="keeps the word models, for a later run")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--encoders", nargs="*", choices=ENCODERS, default=ENCODERS)
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    parser.add_argument("--threads", type=int, help="by default, every core")
    chosen = parser.parse_args()
    with TemporaryDirectory() as scratch, threadpool_limits(chosen.threads):
        chosen.work = chosen.work or Path(scratch)
        for name in chosen.parts:
            PARTS[name](chosen)
