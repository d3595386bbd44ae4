"""Raw jawiki to stored vectors, as whole processes: kotovec beside Sudachi and gensim."""

import json
import sys
import tempfile
from pathlib import Path

from measure import arguments, print_table, run_process
from tokenising import LINES, SUDACHI

KOTOVEC = Path(sys.executable).with_name("kotovec")
CLASSIC = {"dim": 128, "window": 7, "epochs": 5, "sample": 1e-3, "learning_rate": 0.025}
# What one would write without kotovec, on every core.
SCRIPT = """
import json, os, pathlib, pyarrow
from gensim.models import Word2Vec
corpus, folder = map(pathlib.Path, sys.argv[1:])
rows = (row for path in corpus.iterdir() for row in pyarrow.input_stream(path).read().splitlines())
with multiprocessing.Pool() as pool, (folder / "tokens.txt").open("w", encoding="utf-8") as file:
    file.writelines(pool.imap(lines, (json.loads(row)["text"] for row in rows), chunksize=50))
settings = dict(sg=1, vector_size=128, window=7, workers=os.cpu_count())
Word2Vec(corpus_file=str(folder / "tokens.txt"), **settings).save(str(folder / "model"))
"""


def main() -> None:
    corpus = arguments(__doc__).parse_args().data / "jawiki"
    with tempfile.TemporaryDirectory() as scratch:

        def kotovec(name: str, *words: object) -> float:
            train = f"train={json.dumps({**CLASSIC, 'draws': None})}"
            workspace = ("--workspace", Path(scratch, name), "--set", train)
            return run_process(KOTOVEC, *workspace, *words).seconds

        run_process(
            sys.executable, "-c", "import kotovec; kotovec.train([['a', 'b'] * 9], characters=1)"
        )
        ours = {
            "kotovec run": kotovec("one", "--set", f"corpora=[{{path: '{corpus}'}}]", "run"),
            "kotovec ingest, then train": kotovec("two", "ingest", corpus)
            + kotovec("two", "train"),
        }
        theirs = run_process(
            sys.executable, "-c", SUDACHI + LINES + SCRIPT, corpus, scratch
        ).seconds
    rows = [[name, seconds, theirs, theirs / seconds] for name, seconds in ours.items()]
    print_table(["Commands", "Seconds", "Script, seconds", "Ratio"], rows)


if __name__ == "__main__":
    main()
