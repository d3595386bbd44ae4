"""Text files. Each is one document, or one for about each half a million characters."""

from collections.abc import Iterator

from kotovec.storage.records import Document, Drop
from kotovec.tasks.ingest.encoding import is_decoded
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, ready

PART_CHARACTERS = 1 << 19


def recognises(entry: Entry) -> bool:
    is_meant = entry.suffix in (".txt", ".text", "") or entry.origin.is_named
    is_binary = "\0" in entry.opening or entry.opening.startswith(("%PDF", "{\\rtf", "<?xml"))
    return is_meant and not is_binary


def split(entry: Entry) -> Iterator[Piece]:
    origin, line = entry.origin, 1
    for part in _parts(entry.texts()):
        text, drops = _without_stray_bytes(origin, line, part)
        text = "\n".join(map(str.rstrip, text.split("\n"))).strip("\n")
        yield ready(Document(text, key=origin.name, label=origin.folder), *drops)
        line += part.count("\n")


def _without_stray_bytes(origin: Origin, first: int, text: str) -> tuple[str, list[Drop]]:
    """A few lines that cannot be decoded are dropped. More than that spoil the whole."""
    if is_decoded(text):
        return text, []
    lines = text.split("\n")
    drops = [origin.undecodable(n) for n, line in enumerate(lines, first) if not is_decoded(line)]
    if len(drops) > 1 + len(lines) // 20:
        return text, []
    return "\n".join(filter(is_decoded, lines)), drops


def _parts(texts: Iterator[str]) -> Iterator[str]:
    rest = ""
    for text in texts:
        rest += text
        while len(rest) > PART_CHARACTERS:
            # Some corpora are one endless line.
            ends = (rest.rfind(mark, PART_CHARACTERS // 2, PART_CHARACTERS) for mark in "\n。 ")
            end = next((end + 1 for end in ends if end > 0), PART_CHARACTERS)
            yield rest[:end]
            rest = rest[end:]
    yield rest
