"""Times a dump becoming plain text, against gensim's WikiCorpus, and counts leftover markup."""

import bz2
import os
import re
import sys
import tempfile
from pathlib import Path

from measure import arguments, print_table, run_process

KOTOVEC = """
import sys
from kotovec.config.ingest import Corpus
from kotovec.storage.workspace import Workspace
from kotovec.tasks.ingest.corpora import ingest
ingest(Workspace.open(sys.argv[2]), [Corpus(path=sys.argv[1])])
"""
# Without its tokenizer and dictionary, so that it too makes only plain text.
GENSIM = f"""
import sys
from gensim.corpora import WikiCorpus
def whole(text, *_): return [text]
corpus = WikiCorpus(
    sys.argv[1], {os.cpu_count()}, dictionary={{}}, tokenizer_func=whole, article_min_tokens=0
)
for text in corpus.get_texts(): pass
"""
MARKUP = re.compile(
    r"\[\[|\]\]|\{\{|\}\}|\||''|==|-\{|</?[a-zA-Z][^<>]*>|&#?\w+;|__[A-Z]+__|\dpx|https?://"
    r"|style=|(?:Category|File|Image|ファイル|画像):"
)


def repeated_dump(original: Path, copies: int, target: Path) -> float:
    """Writes its whole pages `copies` times over, as one multistream dump. Returns megabytes."""
    xml = bz2.decompress(original.read_bytes())
    start, end = xml.index(b"<page>"), xml.rindex(b"</page>") + len(b"</page>")
    header, pages, footer = map(bz2.compress, (xml[:start], xml[start:end], b"</mediawiki>"))
    target.write_bytes(header + pages * copies + footer)
    return (end - start) * copies / 1e6


def speed(data: Path, sizes: list[int], scratch: Path) -> None:
    rows = []
    for copies in sizes:
        dump = scratch / f"{copies}.xml.bz2"
        size = repeated_dump(data / "dumps" / "jawiki-2022-head.xml.bz2", copies, dump)
        ours = run_process(sys.executable, "-c", KOTOVEC, dump, scratch / str(copies))
        peer = run_process(sys.executable, "-c", GENSIM, dump)
        ratio = peer.seconds / ours.seconds
        rows.append([size, ours.seconds, peer.seconds, ratio, ours.peak_mb, peer.peak_mb])
    print_table(["XML, MB", "kotovec, s", "gensim, s", "Ratio", "kotovec, MB", "gensim, MB"], rows)


def markup(data: Path, scratch: Path) -> None:
    import duckdb

    rows = []
    for dump in sorted((data / "dumps").iterdir()):
        workspace = scratch / dump.name
        run_process(sys.executable, "-c", KOTOVEC, dump, workspace)
        files = str(workspace / "lake" / "documents" / "*.parquet")
        texts = [
            t for (t,) in duckdb.execute("select text from read_parquet(?)", [files]).fetchall()
        ]
        sentences = [s for text in texts for s in re.split(r"\n|(?<=。)|(?<=\.) ", text) if s]
        marked = sum(bool(MARKUP.search(sentence)) for sentence in sentences)
        rows.append([dump.name, len(texts), len(sentences), marked, 100 * marked / len(sentences)])
    print_table(["dump", "articles", "sentences", "with markup", "%"], rows)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 4, 40], help="of a 10 MB dump")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        speed(options.data, options.copies, Path(folder))
        markup(options.data, Path(folder))
