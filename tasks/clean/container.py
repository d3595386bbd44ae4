"""Finds the element that holds the article."""

from collections import defaultdict
from itertools import accumulate

from kotovec.tasks.clean.furniture import is_caption, is_furniture, is_named_body, teasers
from kotovec.tasks.clean.layout import Box, Layout, Line
from kotovec.tasks.clean.prose import Role

WEIGHTS = {Role.PROSE: 1, Role.LABEL: 0.3, Role.HEADING: 0.3, Role.LINK: 0}
# Text in furniture, or above the headline, can still win where a page has little else.
TRUST_IN_FURNITURE = 0.1
TRUST_ABOVE_HEADLINE = 0.3
OPENING_BONUS = 200
# These are parts of a text, never its frame.
_PARTS = frozenset({"p", "ul", "ol", "li", "dl", "dd", "blockquote", "tr", "tbody", "table", "pre"})

Scores = defaultdict[Box | None, float]


class Survey:
    """Weighs every element by the running text in it."""

    def __init__(self, layout: Layout, headline: int | None, summary: str) -> None:
        self.layout, self.headline = layout, headline
        self.weights = [_weight(line) for line in layout.lines]
        self.opening = _find_opening(layout.lines, summary, headline)
        self.teasers = teasers(layout)
        self.furniture = self._find_furniture() | self.teasers
        self.set_aside_by: dict[Box | None, Box | None] = {}
        """The innermost furniture around each element."""
        for box in reversed(layout.boxes):
            self.set_aside_by[box] = self._furniture_around(box)

    def article_lines(self) -> list[Line]:
        near, total = self._scores()
        if not (core := self._core(near)):
            return []
        container = self._widen(core, total)
        lines = self._lines_of(container)
        with_captions = self._lines_of(container, captions=True)
        # In a photo story, the captions are the text.
        has_many = len(with_captions) > len(lines) + 4
        return with_captions if has_many and _sum(with_captions) > 1.3 * _sum(lines) else lines

    def _lines_of(self, container: Box, *, captions: bool = False) -> list[Line]:
        kept = []
        for number in range(container.start, container.stop):
            line = self.layout.lines[number]
            aside = self._furniture_around(line.box)
            while captions and aside and is_caption(aside):
                aside = self.set_aside_by.get(aside.parent)
            if number != self.headline and (not aside or aside.depth <= container.depth):
                kept.append(line)
        return kept

    def _furniture_around(self, box: Box) -> Box | None:
        # Inline elements close before their line ends, so they are not among the layout's boxes.
        while box not in self.furniture and box not in self.set_aside_by and box.parent:
            box = box.parent
        return box if box in self.furniture else self.set_aside_by.get(box)

    def _find_furniture(self) -> set[Box]:
        totals = [0, *accumulate(self.weights)]
        landmarks = [number for number in (self.headline, self.opening) if number is not None]

        def wraps_article(box: Box) -> bool:
            """Names such as "content-and-sidebar" mislead."""
            if totals[box.stop] - totals[box.start] <= 0.2 * totals[-1]:
                return False
            has_landmark = any(box.start <= number < box.stop for number in landmarks)
            return has_landmark or box.tag in ("html", "body") or is_named_body(box)

        boxes = {*self.layout.boxes, *(line.box for line in self.layout.lines)}
        return {box for box in boxes if is_furniture(box) and not wraps_article(box)}

    def _scores(self) -> tuple[Scores, Scores]:
        """The weight in each element: halved for each level of nesting, and in full."""
        near: Scores = defaultdict(float)
        for number, (line, weight) in enumerate(zip(self.layout.lines, self.weights, strict=True)):
            if line.box not in self.furniture or line.box is line.block:
                is_above = self.headline is not None and number <= self.headline
                near[line.block] += weight * (TRUST_ABOVE_HEADLINE if is_above else 1)
                near[line.block] += OPENING_BONUS * (number == self.opening)
        total = near.copy()
        for box in self.layout.boxes:
            if (parent := box.parent) and box not in self.furniture:
                size = box.stop - box.start
                is_level = box.tag in _PARTS or size in (1, parent.stop - parent.start)
                near[parent] += near[box] if is_level else near[box] / 2
                total[parent] += total[box]
        return near, total

    def _core(self, near: Scores) -> Box | None:
        scores = {}
        for box in self.layout.boxes:
            aside = self.set_aside_by[box]
            if not aside:
                scores[box] = near[box]
            elif aside not in self.teasers and aside.tag not in ("nav", "footer"):
                scores[box] = near[box] * TRUST_IN_FURNITURE
        leaders = sorted(scores, key=scores.__getitem__, reverse=True)[:8]
        return max(
            leaders, key=lambda box: scores[box] * (1 + is_named_body(box) / 2), default=None
        )

    def _widen(self, best: Box, total: Scores) -> Box:
        """Articles come in sections, or are cut up by advertisements."""
        box, is_named, tries = best, is_named_body(best), 8
        while (
            tries
            and box.parent
            and box not in self.furniture
            and box.tag not in ("article", "body", "html")
        ):
            box = box.parent
            gain = total[box] - total[best]
            if gain <= 0.05 * total[best]:
                is_named = is_named or is_named_body(box)
                continue
            tries -= 1
            inside = set(self._lines_of(best))
            added = [line for line in self._lines_of(box) if line not in inside]
            styles = {style(line) for line in inside if line.role is Role.PROSE}
            is_alike = _sum([line for line in added if style(line) in styles]) > 0.5 * gain
            is_dense = gain > 0.6 * sum(line.width for line in added)
            is_much = is_named_body(box) or (gain > 0.3 * total[best] and not is_named)
            if is_alike or (is_dense and is_much):
                best = box
            elif is_named:
                break
        return best


def style(line: Line) -> tuple[object, ...]:
    """Lines that one template set alike have the same."""
    block, parent = line.block, line.block.parent or line.block
    classes = (tuple(box.element.get("class", "").split()[:1]) for box in (block, parent))
    return block.tag, parent.tag, block.depth, *classes


def _weight(line: Line) -> float:
    return line.width * (1 - line.linked) * WEIGHTS[line.role]


def _sum(lines: list[Line]) -> float:
    return sum(map(_weight, lines))


def _find_opening(lines: list[Line], summary: str, headline: int | None) -> int | None:
    """A page's description is usually the start of its article."""
    if len(summary) < 20 or headline is None:
        return None
    later = enumerate(lines[headline + 1 :], headline + 1)
    return next(
        (n for n, line in later if line.role is Role.PROSE and summary[:20] in line.text), None
    )
