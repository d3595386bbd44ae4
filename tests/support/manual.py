"""The project's Markdown pages, as the tests of tests/docs/ read them."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for pattern in ("README*.md", "CONTRIBUTING.md", "CHANGELOG.md", "docs/*.md")
    for path in sorted(ROOT.glob(pattern))
]
_NOTE = re.compile(r"<!-- (not run|file): (.+?) -->\s*")


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    notes: dict[str, str]
    """From a comment just above: `<!-- not run: REASON -->` or `<!-- file: PATH -->`."""

    def commands(self):
        """Those of an sh block, or of a console block's `$` lines. One may span lines."""
        lines = self.text.splitlines(keepends=True)
        if self.language == "console":
            lines = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
        command = ""
        for line in lines:
            command += line
            if _is_whole(command):
                if command.strip() and not command.startswith("#"):
                    yield command.strip()
                command = ""
        assert not command, f"{self.place}: bash cannot parse {command!r}"


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def inline(page, *kinds):
    return [span for token in tokens(page) for span in token.children or () if span.type in kinds]


def blocks(page):
    found = tokens(page)
    for above, token in zip([None, *found], found, strict=False):
        if token.type in ("fence", "code_block"):
            note = above and _NOTE.fullmatch(above.content)
            notes = {note[1]: note[2]} if note else {}
            yield Block(f"{page}:{token.map[0] + 1}", token.info, token.content, notes)


def _is_whole(command):
    check = subprocess.run(["bash", "-n"], input=command, capture_output=True, text=True)
    return not (check.stderr or command.endswith("\\\n"))
