"""What readers, the crawler and the cleaner produce, and how it becomes rows."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

import pyarrow as pa

from kotovec.storage.manifest import digest
from kotovec.storage.tables import DOCUMENTS, DROPPED


class Paragraph(NamedTuple):
    section: str | None
    text: str


@dataclass(slots=True)
class Document:
    text: str
    key: str | None = None
    """The record's id, else its canonical URL. Without one, the text itself is the key."""
    url: str | None = None
    title: str | None = None
    published_at: datetime | None = None
    label: str | None = None
    outline: list[dict[str, Any]] | None = None

    @classmethod
    def from_paragraphs(cls, paragraphs: Iterable[Paragraph], **fields: Any) -> Self:
        """For text with sections, or with line breaks inside its paragraphs."""
        texts, outline, start = [], [], 0
        for section, text in paragraphs:
            texts.append(text)
            outline.append({"section": section, "start": start, "end": start + len(text)})
            start += len(text) + 1
        return cls("\n".join(texts), outline=outline, **fields)


@dataclass(frozen=True, slots=True)
class Drop:
    """Something that a step left out."""

    url: str | None
    reason: str
    """A short fixed phrase, so that drops can be counted by reason."""
    detail: str = ""
    """What is particular to this one, such as its line or the original of a duplicate."""
    serial: int | None = None
    """The stored document that it is or belongs to, if any."""


@dataclass(slots=True)
class Fetched:
    """A row of `pages`, or what stands in for one."""

    url: str
    body: bytes
    content_type: str | None = None
    status: int = 200
    fetched_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    listed_title: str | None = None
    listed_at: datetime | None = None


def document_rows(source: str, documents: Iterable[Document]) -> pa.Table:
    """Rows of `documents`, less the serial and batch that the commit gives them."""
    rows = [
        {
            "id": f"{source}:{document.key or digest(document.text)}",
            "source": source,
            "url": document.url,
            "title": document.title,
            "published_at": document.published_at,
            "label": document.label,
            "text": document.text,
            "outline": document.outline,
            "digest": digest(document.text, document.title, document.label, document.published_at),
        }
        for document in documents
    ]
    return pa.Table.from_pylist(rows, DOCUMENTS.without("serial", "batch"))


def drop_rows(source: str, stage: str, drops: Iterable[Drop]) -> pa.Table:
    rows = [{**asdict(drop), "source": source, "stage": stage} for drop in drops]
    return pa.Table.from_pylist(rows, DROPPED.without("batch"))
