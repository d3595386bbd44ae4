"""Tells index, tag and front pages from articles."""

import re
from itertools import takewhile

from kotovec.tasks.clean.layout import Layout, Line
from kotovec.tasks.clean.metadata import Metadata
from kotovec.tasks.clean.notices import heads_links
from kotovec.tasks.clean.prose import SENTENCE_END, Role

# Sections have shorter titles than this, and addresses with no number or long slug.
HEADLINE_WIDTH = 45

_ADDRESS = re.compile(
    r"""^https?://[^/]+/(?:index\.\w+)?$ | [?&](?:s|q|tag|cat)=
      | /(?:tags?|categor(?:y|ies)|themes?|keywords?|authors?|search|ranking)
        (?:/[^/]*)?(?:/page/\d+)?/?$
      | /(?:archives?|20[0-3]\d/\d\d)/?$""",
    re.VERBOSE,
)
_TITLE = re.compile(
    r"(?:記事|ニュース)一覧|検索結果\W*$|アーカイブ$|^(?:タグ|カテゴリー?|tag|category)\s*[:：「]|archives$"
)
_NUMBERED = re.compile(r"//[^/]+/.*(?:\d|\w-\w+-\w)")
_CUT_SHORT = re.compile(r"(?:…|\.\.\.|・・・)\W{0,2}$")


def is_index(url: str, title: str, body: list[Line], layout: Layout, metadata: Metadata) -> bool:
    width = sum(line.width for line in body)
    links = [line for line in layout.lines if _is_inward_link(line)]
    link_width = sum(line.width for line in links)
    if is_named_index(url, title):
        has_little_else = link_width > width and width < (900 if metadata.is_dated else 3000)
        if has_little_else or _is_teasers(body, layout, 2):
            return True
    if metadata.is_dated or (link_width <= width and len(links) < 3):
        return not body and bool(links)
    # What is left of an index is its welcome or its description.
    sentences = sum(len(SENTENCE_END.findall(line.text)) for line in body)
    if _NUMBERED.search(url) or len(title.encode()) >= HEADLINE_WIDTH:
        is_welcome = link_width > width and not any(line.role is Role.PROSE for line in body)
    else:
        is_welcome = link_width > width if sentences < 3 else _lists_more(body, layout, width)
    return is_welcome or _is_teasers(body, layout, 3)


def is_named_index(url: str, title: str) -> bool:
    return bool(_ADDRESS.search(url) or _TITLE.search(title.lower()))


def _is_inward_link(line: Line) -> bool:
    return line.role is Role.LINK and not line.is_outbound


def _lists_more(body: list[Line], layout: Layout, width: int) -> bool:
    """Whether a long list of headlines follows in the same element, and not as related reading."""
    last = body[-1]
    frame = last.block.parent or last.block
    following = (
        layout.lines[layout.lines.index(last) + 1 : frame.stop] if last in layout.lines else []
    )
    listed = list(takewhile(lambda line: not heads_links(line.text), following))
    links = sum(_is_inward_link(line) and line.width > 15 for line in listed)
    summaries = sum(line.role is Role.PROSE for line in listed)
    is_long = links >= 10 or min(links, summaries) >= 3
    return is_long and sum(line.width for line in listed) > width


def _is_teasers(body: list[Line], layout: Layout, least: int) -> bool:
    """Whether the text is mostly summaries, each under a link to its article."""
    prose = {line for line in body if line.role is Role.PROSE}
    summaries, link = [], None
    for line in layout.lines:
        if line in prose:
            if link or (line.width > 100 and _CUT_SHORT.search(line.text)):
                summaries.append(line.width)
            link = None
        elif _is_inward_link(line) and line.width > 8:
            link = line
        elif line.role is Role.HEADING:
            link = None
    return len(summaries) >= least and sum(summaries) > 0.8 * sum(line.width for line in prose)
