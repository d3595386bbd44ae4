"""Makes files to ingest, and reads back what was stored. All sample text is model-written."""

import io
import json
import tarfile
import zipfile
from collections import Counter
from xml.sax.saxutils import escape

from kotovec.config.ingest import Corpus
from kotovec.storage.views import run_query
from kotovec.tasks.ingest.corpora import ingest


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def tar(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def wiki_page(number, title, text, extra="<ns>0</ns>"):
    return (
        f"<page>\n<title>{title}</title>{extra}<id>{number}</id>"
        f"<revision><id>9{number}</id><text>{escape(text)}</text></revision>\n</page>\n"
    )


def wiki_dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>'
        "<base>https://ja.wiki.example/wiki/Main</base><namespaces>"
        '<namespace key="0" /><namespace key="1">ノート</namespace></namespaces></siteinfo>\n'
        f"{''.join(pages)}</mediawiki>\n"
    )


def read(workspace, *paths, **options):
    return ingest(workspace, [Corpus(path=str(path), **options) for path in paths])


def counts(tally):
    return dict(sum(tally.counts.values(), start=Counter()))


def select(workspace, sql):
    """Rows as tuples, or as plain values if there is one column."""
    rows = [tuple(row.values()) for row in run_query(workspace, sql)]
    return [row[0] if len(row) == 1 else row for row in rows]


def texts(workspace):
    return sorted(select(workspace, "select text from documents"))


def dropped(workspace):
    return select(workspace, "select reason, detail from dropped order by detail")
