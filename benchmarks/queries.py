"""Queries, imports and updates of imported vectors, beside gensim."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from measure import arguments, print_table, run_process, stopwatch
from news import Articles, copy, ingested, jwsan
from sudachipy import Dictionary
from updates import Study

import kotovec
from kotovec.model.arrays import unit
from kotovec.model.files import save_model
from kotovec.model.formats.writing import SYNONYM_WORDS
from kotovec.model.manifest import VersionManifest
from kotovec.model.synonyms import find_synonyms
from kotovec.model.vocabulary import Vocabulary
from kotovec.storage.views import run_query
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.training import train

KOTOVEC = Path(sys.executable).with_name("kotovec")
GENSIM_QUERIES = 100
GENSIM_LOAD = (
    "import sys; from gensim.models import KeyedVectors as K; "
    "K.load_word2vec_format(sys.argv[1], binary=True)"
)
PARTS = ["command", "million", "import", "update", "synonyms"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--vectors", type=Path, help="of jawiki; else gensim trains them")
    parser.add_argument("--work", type=Path, help="keeps the ingested corpora, for a later run")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        scratch, data = Path(folder), options.data
        work = options.work or scratch
        wikipedia = partial(ingested, work / "wiki", data / "jawiki")
        if "command" in options.parts:
            time_command(Study(data, work, "ja").base)
        if "million" in options.parts:
            query_a_million_words(scratch)
        if "import" in options.parts:
            import_three_million_words(scratch)
        if "update" in options.parts:
            vectors = options.vectors or train_gensim(wikipedia(), scratch)
            update_an_import(vectors, ingested(work / "news", data / "livedoor"), data, scratch)
        if "synonyms" in options.parts:
            judge_synonyms(Study(data, work, "ja").base.registry.load())


def time_command(wikipedia: Workspace) -> None:
    command = (KOTOVEC, "--workspace", wikipedia.root, "similar")
    rows = [
        (query, median(run_process(*command, query).seconds for _ in range(5)))
        for query in ("京都", "ｷｮｳﾄのお寺")
    ]
    print_table(["kotovec similar", "Whole process, s"], rows)


def query_a_million_words(scratch: Path) -> None:
    random = np.random.default_rng(0)
    letters = random.integers(0x4E00, 0x5E00, (1_000_000, 4), np.uint32)
    words, counts = letters.view("U4").ravel().tolist(), 10**7 // np.arange(1, len(letters) + 1)
    vectors = random.standard_normal((len(words), 128), np.float32)
    made = kotovec.Model(
        Vocabulary.of(words), counts, vectors, vectors[:0], vectors[:1], VersionManifest()
    )
    save_model(made, scratch / "million")
    made.to_gensim().save(saved := str(scratch / "million.kv"))
    model, keyed, queries = (
        kotovec.load(scratch / "million"),
        KeyedVectors.load(saved),
        words[::1000],
    )
    keyed.fill_norms()
    few = queries[:GENSIM_QUERIES]
    times = {
        "Load": (
            seconds(lambda: kotovec.load(scratch / "million"), 3),
            seconds(lambda: KeyedVectors.load(saved), 3),
        ),
        "1,000 queries": (
            seconds(lambda: model.most_similar_many(queries)),
            seconds(lambda: list(map(keyed.most_similar, few))) * len(queries) / len(few),
        ),
    }
    rows = [(name, ours, theirs, theirs / ours) for name, (ours, theirs) in times.items()]
    print_table(["1M x 128", "kotovec, s", "gensim, s", "Ratio"], rows)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        with stopwatch() as cost:
            _result = work()  # Freeing it is not timed.
        times.append(cost.seconds)
        del _result
    return median(times)


def import_three_million_words(scratch: Path) -> None:
    block = [row.tobytes() for row in np.random.default_rng(0).random((1000, 300), np.float32)]
    with (path := scratch / "large.bin").open("wb") as file:
        file.write(b"3000000 300\n")
        file.writelines(b"Word_%d %b\n" % (n, block[n % 1000]) for n in range(3_000_000))
    ours = (KOTOVEC, "--workspace", scratch / "large", "--set", "preset=en", "import", path)
    costs = {
        "kotovec import": run_process(*ours),
        "gensim, loading only": run_process(sys.executable, "-c", GENSIM_LOAD, path),
    }
    size = path.stat().st_size / 2**20
    rows = [(name, c.cpu_seconds, c.peak_mb, c.peak_mb / size) for name, c in costs.items()]
    print_table(["3M x 300", "CPU s", "Peak MB", "Times the file's size"], rows)


def train_gensim(wikipedia: Workspace, scratch: Path) -> Path:
    rows = run_query(wikipedia, "select array_to_string(tokens, ' ') as line from sentences")
    (text := scratch / "jawiki.txt").write_text("\n".join(r["line"] for r in rows), "utf-8")
    model = Word2Vec(corpus_file=str(text), sg=1, vector_size=128, window=7, workers=2)
    model.wv.save_word2vec_format(str(path := scratch / "jawiki.bin"), binary=True)
    return path


def update_an_import(vectors: Path, news: Workspace, data: Path, scratch: Path) -> None:
    workspace, articles = copy(news, scratch / "updated"), Articles.of(news)
    kotovec.import_vectors(workspace, vectors)
    imported = workspace.registry.load()
    outcome = train(workspace)
    updated, new_words = workspace.registry.load(), articles.unknown_to(imported)
    rows = [
        (name, *jwsan(model, data), articles.accuracy(model), sum(w in model for w in new_words))
        for name, model in {"Imported": imported, "Updated": updated}.items()
    ]
    print(outcome.message, f"It covered {imported.manifest.metrics['coverage']:.1%}.\n")
    print_table(["", "JWSAN similarity", "association", "livedoor", "New words"], rows)
    relearn_hidden_words(imported, copy(news, scratch / "hidden"), articles)


def relearn_hidden_words(whole: kotovec.Model, workspace: Workspace, articles: Articles) -> None:
    """Words are taken out of the import, so that the right vectors of the new words are known."""
    uses = dict(zip(articles.words, articles.counts.sum(axis=0), strict=True))
    hidden = [i for i, word in enumerate(whole.words[2000:15000], 2000) if uses.get(word, 0) >= 5]
    hidden = hidden[::10]
    kept = np.delete(np.arange(len(whole)), hidden)
    words = Vocabulary.of([whole.words[i] for i in kept])
    rest = kotovec.Model(
        words, whole.counts[kept], whole.vectors[kept], whole.output, whole.frame, whole.manifest
    )
    kotovec.export(rest, path := workspace.root / "rest.bin", "word2vec-binary")
    kotovec.import_vectors(workspace, path)
    train(workspace)
    rows = []
    for name, model in {"Estimated": rest, "Learned": workspace.registry.load()}.items():
        found = model[[whole.words[i] for i in hidden]]
        among_ten = (whole.nearest(found)[0] == np.array(hidden)[:, None]).any(axis=1).mean()
        rows.append(
            (name, float((unit(found) * unit(whole.vectors[hidden])).sum(1).mean()), among_ten)
        )
    print_table(
        [f"{len(hidden)} hidden words", "Cosine to the true vector", "It is in the top 10"], rows
    )


def judge_synonyms(model: kotovec.Model) -> None:
    """By the Sudachi dictionary's synonym groups, where it has one for both words of a pair."""
    parsed = map(Dictionary().tokenizer().tokenize, model.words)
    groups = [set(each[0].synonym_group_ids() if len(each) == 1 else ()) for each in parsed]
    with stopwatch() as cost:
        mutual = find_synonyms(model, None, SYNONYM_WORDS, threshold=0.5, topn=3)
    ids, scores = model.head(SYNONYM_WORDS).neighbours(np.arange(SYNONYM_WORDS), 5)
    close = {index: ids[index, is_close] for index, is_close in enumerate(scores >= 0.7)}
    rows = []
    for name, found in {"mutual, cosine 0.5": mutual, "any five, cosine 0.7": close}.items():
        pairs = [(groups[a], groups[b]) for a, others in found.items() for b in others]
        judged = [bool(first & second) for first, second in pairs if first and second]
        rows.append((name, len(pairs), len(judged), sum(judged), np.mean(judged)))
    print_table(["Neighbours", "Pairs", "Judged", "Right", "Precision"], rows)
    print(f"The mutual ones take {cost.cpu_seconds:.1f} CPU s.")


if __name__ == "__main__":
    main()
