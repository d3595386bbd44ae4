"""Times the sentences step on each Wikipedia sample, beside a plain script on the same cores."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from measure import arguments, print_table, run_process

from kotovec.config.ingest import Corpus
from kotovec.storage.workspace import Workspace
from kotovec.tasks.duplicates.mark import mark_duplicates
from kotovec.tasks.ingest.corpora import ingest
from kotovec.text.language import tokens_of
from kotovec.text.languages.ja import BULK_CHARACTERS
from kotovec.text.spec import TokenizerSpec
from kotovec.text.tokenizer import tokenizer

STEP = """
import sys
from kotovec.storage.workspace import Workspace
from kotovec.tasks.sentences.build import build_sentences
build_sentences(Workspace.open(sys.argv[1], {"preset": sys.argv[2]}))
"""
LINES = r"""
import multiprocessing, re, sys, unicodedata
def lines(text):
    sentences = re.findall("[^。\n]{1,4000}。?", unicodedata.normalize("NFKC", text))
    return "".join(" ".join(words(sentence)) + "\n" for sentence in sentences)
"""
SCRIPT = """
import tempfile, pyarrow.parquet as pq
with multiprocessing.Pool() as pool, tempfile.TemporaryFile("w", encoding="utf-8") as file:
    texts = pq.read_table(sys.argv[1], columns=["text"])["text"].to_pylist()
    file.writelines(pool.imap(lines, texts, chunksize=50))
"""
SUDACHI = """
from sudachipy import Dictionary
sudachi = Dictionary().tokenizer("C", {"pos", "normalized_form"})
def words(text):
    kept = (w for w in sudachi.tokenize(text) if w.part_of_speech()[0] not in ("補助記号", "空白"))
    return (word.normalized_form() for word in kept)
"""
RJIEBA = """
import opencc, rjieba
simplify = opencc.OpenCC("t2s").convert
def words(text): return filter(str.isalnum, rjieba.cut(simplify(text.lower())))
"""
GENSIM = "from gensim.utils import simple_preprocess as words"
PEERS = {"ja": ("Sudachi", SUDACHI), "zh": ("OpenCC, rjieba", RJIEBA), "en": ("gensim", GENSIM)}


def measure_language(corpus: Path, language: str) -> list[object]:
    name, words = PEERS[language]
    with tempfile.TemporaryDirectory() as folder:
        workspace, documents = (
            Workspace.open(folder, {"preset": language}),
            f"{folder}/lake/documents",
        )
        ingest(workspace, [Corpus(path=str(corpus))])
        mark_duplicates(workspace)
        size = pc.sum(pc.binary_length(pq.read_table(documents)["text"])).as_py() / 1e6
        peer = run_process(sys.executable, "-c", words + LINES + SCRIPT, documents).seconds
        ours = run_process(sys.executable, "-c", STEP, folder, language).seconds
    return [corpus.name, size, ours, size / ours, name, peer, peer / ours]


def compare_with_sudachi(data: Path) -> list[object]:
    """The compiled search against Sudachi's own, on every Japanese sentence."""
    splitter, counts = tokenizer(TokenizerSpec()), Counter()
    with tempfile.TemporaryDirectory() as folder:
        corpora = [Corpus(path=str(data / name)) for name in ("jawiki", "livedoor")]
        ingest(Workspace.open(folder), corpora)
        for rows in pq.read_table(f"{folder}/lake/documents").to_batches(1000):
            sentences = splitter.sentences("\n".join(rows["text"].to_pylist()))
            folded = list(map(splitter.language.fold, sentences))
            for sentence, line in zip(folded, splitter.language.spaced(folded), strict=True):
                counts[line.split() == tokens_of(sentence, splitter.language)] += 1
    return [counts.total(), counts[False]]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--languages", nargs="*", default=list(PEERS))
    parser.add_argument("--compare", action="store_true", help="also check the Japanese tokens")
    options = parser.parse_args()
    tokenizer(TokenizerSpec()).tokenize_many(["猫"] * BULK_CHARACTERS)  # Numba compiles only once.
    print_table(
        ["Corpus", "MB", "Seconds", "MB/s", "Script with", "Its seconds", "Ratio"],
        [measure_language(options.data / f"{name}wiki", name) for name in options.languages],
    )
    if options.compare:
        print_table(["Sentences", "With other tokens"], [compare_with_sudachi(options.data)])
