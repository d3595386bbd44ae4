import pytest
from crawling import run_crawl
from loopback import LoopbackSite, index_page
from news_pages import FLASH, as_html, by_path, links, page, paragraphs, store_pages

from kotovec.storage.views import run_query
from kotovec.storage.workspace import Workspace
from kotovec.tasks.clean import shards
from kotovec.tasks.clean.cleaning import clean_pages, reopen_pages
from kotovec.tasks.duplicates.mark import mark_duplicates
from kotovec.tasks.sentences.build import build_sentences

SLOGAN = "みなと新聞は、港町の皆さまに支えられて百年を迎えました。"


def crawl(workspace, pages, source="minato"):
    store_pages(workspace, pages, source)
    return clean_pages(workspace).counts[source]


def texts(workspace):
    return {
        path: text.split("\n") for path, text in by_path(workspace, "documents", "text").items()
    }


def reasons(workspace):
    return by_path(workspace, "dropped", "reason")


def test_every_page_becomes_a_document_or_a_drop_once(workspace):
    counts = crawl(workspace, {"/": page(links(20)), "/1": page(paragraphs(1)), "/2": page(FLASH)})
    assert counts == {"new": 2, "dropped": 1}
    assert texts(workspace) == {"/1": paragraphs(1), "/2": FLASH}
    assert reasons(workspace) == {"/": "index page"}
    assert not clean_pages(workspace).counts
    assert not mark_duplicates(workspace).batches


def test_wire_copy_is_dropped_across_runs_and_sites(workspace):
    wire = paragraphs(1, 6)
    crawl(workspace, {"/1": page(wire)})
    crawl(workspace, {"/2": page(wire), "/3": page([*wire, "（港通信が配信した。）"])}, "yama")
    assert list(texts(workspace)) == ["/1"]
    assert reasons(workspace) == {"/2": "duplicate", "/3": "near duplicate"}
    assert set(by_path(workspace, "dropped", "detail").values()) == {
        "of minato:https://minato.example/1"
    }


def test_an_edit_is_a_revision_and_its_copy_is_a_duplicate(workspace):
    crawl(workspace, {"/1": page(paragraphs(1))})
    edited = [*paragraphs(1), FLASH[1]]
    assert crawl(workspace, {"/0": page(edited), "/1": page(edited)}) == {
        "revised": 1,
        "dropped": 1,
    }
    assert texts(workspace) == {"/1": edited}


@pytest.mark.parametrize("is_same_run", [False, True])
@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (page(["当サイトはCookieを使用します。同意して続けてください。"]), "consent or login wall"),
        (page(FLASH, "エラーが発生しました"), "error page"),
        (page(paragraphs(1)[:1]), "cut short"),
        (
            page(["Please come back to this page at a later time, thank you."] * 15),
            "other language",
        ),
    ],
    ids=["wall", "error", "teaser", "foreign"],
)
def test_a_bad_fetch_never_replaces_a_good_one(workspace, later, reason, is_same_run):
    (store_pages if is_same_run else crawl)(workspace, {"/1": page(paragraphs(1))})
    crawl(workspace, {"/1": later})
    assert (texts(workspace), reasons(workspace)) == ({"/1": paragraphs(1)}, {"/1": reason})
    reopen_pages(workspace)
    assert clean_pages(workspace).counts["minato"] == {"unchanged": 1, "dropped": 1}


def test_a_canonical_link_replaces_nothing_but_picks_among_copies(workspace):
    head = '<link rel="canonical" href="https://minato.example/1">'
    crawl(
        workspace, {"/print": page(paragraphs(1), head=head), "/1": page(paragraphs(1), head=head)}
    )
    crawl(workspace, {"/2": page(paragraphs(2), head=head)})
    crawl(workspace, {"/3": page(paragraphs(3), head=head)}, "yama")
    assert texts(workspace) == {f"/{n}": paragraphs(n) for n in (1, 2, 3)}


def test_a_slug_that_ends_in_2_is_another_post(workspace):
    crawl(
        workspace,
        {"/diary": page(paragraphs(1), "春の港"), "/diary-2": page(paragraphs(2), "秋の山")},
    )
    assert list(texts(workspace)) == ["/diary", "/diary-2"]


def test_a_crawled_article_of_three_pages_is_one_document(workspace):
    pager = "".join(f"<a href='/news/7?page={n}'>{n}</a> " for n in (2, 3))
    parts = {"": paragraphs(1), "?page=2": paragraphs(2), "?page=3": FLASH[:1]}
    pages = {
        f"/news/7{suffix}": page(f"{as_html(text)}<div>{pager}</div>", f"港の一年（{n}/3 ページ）")
        for n, (suffix, text) in enumerate(parts.items(), 1)
    }
    with LoopbackSite({"/": index_page("/news/7"), **pages}) as site:
        run_crawl(workspace, site)
    clean_pages(workspace)
    text = "\n".join(line for part in parts.values() for line in part)
    expected = {"url": site.at("/news/7"), "title": "港の一年", "text": text}
    assert run_query(workspace, "select url, title, text from documents") == [expected]


def test_boilerplate_is_learned_for_each_site_and_remembered(workspace):
    crawl(workspace, {f"/{n}": page([*paragraphs(n), SLOGAN]) for n in range(5)})
    crawl(workspace, {"/5": page([SLOGAN, *FLASH])})
    crawl(workspace, {"/6": page([*paragraphs(6), SLOGAN])}, "yama")
    own = {f"/{n}": paragraphs(n) for n in range(5)}
    assert texts(workspace) == own | {"/5": FLASH, "/6": [*paragraphs(6), SLOGAN]}


def test_a_few_articles_may_share_a_sentence(workspace):
    articles = {f"/{n}": [*paragraphs(n, 1), FLASH[1]] for n in range(3)}
    crawl(workspace, {path: page(text) for path, text in articles.items()})
    assert texts(workspace) == articles


def test_copies_do_not_turn_an_article_into_boilerplate(workspace):
    crawl(workspace, {f"/{n}": page([*paragraphs(1), f"第{n}版として届けた。"]) for n in range(9)})
    assert texts(workspace) == {"/0": [*paragraphs(1), "第0版として届けた。"]}


def test_cleaning_again_applies_new_selectors_to_the_newest_fetch(workspace, monkeypatch):
    monkeypatch.setattr(shards, "ROUND_PAGES", 1)
    for seed in (1, 2):
        lead = f"<div id='lead'>{paragraphs(seed)[0]}</div>"
        crawl(workspace, {"/1": page(lead + as_html(paragraphs(seed)[1:]))})
    site = {"url": "https://minato.example/", "keep": "#lead"}
    changed = Workspace.open(workspace.root, {"sites": [site]})
    reopen_pages(changed)
    assert clean_pages(changed).counts["minato"] == {"revised": 1}
    assert texts(changed) == {"/1": paragraphs(2)[:1]}


def test_cleaning_again_lists_no_short_sentence_twice(workspace):
    crawl(workspace, {"/1": page([*paragraphs(1), "はい。", *paragraphs(2)])})
    build_sentences(workspace)
    reopen_pages(workspace)
    build_sentences(Workspace.open(workspace.root, {"text": {"form": "surface"}}))
    assert run_query(workspace, "select reason from dropped") == [{"reason": "short sentence"}]


def test_workers_give_each_source_its_own_batch(workspace):
    for n in range(10):
        store_pages(workspace, {f"/{n}": page(paragraphs(n))}, f"site{n % 2}")
    tally = clean_pages(Workspace.open(workspace.root, {"workers": {"processes": 2}}))
    assert tally.counts == {"site0": {"new": 5}, "site1": {"new": 5}}
    assert len(tally.batches) == 2
    assert texts(workspace) == {f"/{n}": paragraphs(n) for n in range(10)}
