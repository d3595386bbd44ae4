"""Web archives: their HTML responses, and the text records of Common Crawl's WET files."""

import io
import re
from collections.abc import Iterator
from functools import partial

from kotovec.storage.records import Document, Drop
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.formats.saved_page import HTML_WEIGHT
from kotovec.tasks.ingest.pieces import MAX_RECORD_BYTES, Piece, Record, check_record_size
from kotovec.tasks.ingest.problems import DamagedError

HEADER = re.compile(rb"(?is)\s*(WARC/.*?\r\n\r\n)")
LENGTH = re.compile(rb"(?i)\ncontent-length: *(\d{1,18})")
HEADER_BYTES = 64 << 10


def recognises(entry: Entry) -> bool:
    return entry.head.startswith(b"WARC/")


def split(entry: Entry) -> Iterator[Piece]:
    # Records are framed here because warcio takes one that is cut short for a whole one.
    while (start := entry.stream.peek(HEADER_BYTES)).strip():
        header = HEADER.match(start)
        if not header or not (length := LENGTH.search(header[1])):
            raise DamagedError("a record has no header")
        check_record_size(int(length[1]))
        record = entry.stream.read_exactly(header.end() + int(length[1])).lstrip()
        yield Piece(partial(_parse, entry.origin, record), HTML_WEIGHT * len(record))
    for _ in entry.stream.chunks():
        pass


def _parse(origin: Origin, data: bytes) -> Iterator[Record]:
    from warcio.recordloader import ArcWarcRecordLoader

    from kotovec.tasks.clean.article import clean_html, presentable

    try:
        record = ArcWarcRecordLoader(verify_http=False).parse_record_stream(io.BytesIO(data))
        body = record.content_stream().read(MAX_RECORD_BYTES)
    except Exception as error:  # warcio has no error class of its own for a bad record.
        yield Drop(origin.url, "bad record", repr(error)[:200])
        return
    if record.rec_type not in ("response", "resource", "conversion"):
        return
    url, http = record.rec_headers.get_header("WARC-Target-URI") or origin.url, record.http_headers
    kind = (http or record.rec_headers).get_header("Content-Type")
    if http and http.get_statuscode() != "200":
        yield Drop(url, "error page", http.statusline)
    elif record.rec_type == "conversion":
        text = body.decode(errors="replace").strip()
        yield Document(presentable(text, origin.settings), key=url, url=url)
    elif kind and "html" not in kind.lower():
        yield Drop(url, "not HTML", kind)
    else:
        yield clean_html(body, url, kind, origin.settings)
