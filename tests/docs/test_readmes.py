"""The two READMEs say the same, and quote the manual's figures."""

import re

from manual import ROOT, blocks, inline

READMES = ("README.md", "README.ja.md")
NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+%?", re.ASCII)


def figures(readme):
    """For each row of the first table, the page that it links, its setting and its results."""
    table = re.search(r"(?:^\|.*\n)+", (ROOT / readme).read_text(encoding="utf-8"), re.MULTILINE)
    for row in table[0].splitlines()[2:]:
        _, case, results = row.split("|", 2)
        yield re.search(r"docs/[\w-]+\.md", case)[0], NUMBER.findall(case), NUMBER.findall(results)


def test_both_give_the_same_figures():
    english, japanese = (list(figures(readme)) for readme in READMES)
    assert english
    assert english == japanese


def test_each_figure_stands_on_the_page_that_it_links():
    for page, _, results in figures("README.md"):
        measured = NUMBER.findall((ROOT / page).read_text(encoding="utf-8"))
        assert set(results) <= set(measured), page


def test_both_give_the_same_examples():
    """So running one README's examples is enough."""
    english, japanese = ([re.sub(r" +# .*", "", b.text) for b in blocks(r)] for r in READMES)
    assert english == japanese


def test_both_link_every_page():
    pages = {f"docs/{path.name}" for path in ROOT.glob("docs/*.md")}
    for readme in READMES:
        assert pages <= {link.attrs["href"] for link in inline(readme, "link_open")}
