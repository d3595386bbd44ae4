"""What a reader of the manual is taken to have: a workspace, some files and a news site."""

import shutil

import pytest
from example_files import labelled_texts, write_example_files
from loopback import LoopbackSite, article_page, index_page, rss

from kotovec.config.crawl import Site
from kotovec.config.ingest import Corpus
from kotovec.demo.english import english_sample
from kotovec.demo.japanese import japanese_sample
from kotovec.storage.workspace import Workspace

DAYS = ("2023-12-01T09:00:00+09:00", "2024-07-15T09:00:00+09:00", "2024-08-15T09:00:00+09:00")


class News(LoopbackSite):
    """Articles are at /news/1, /news/2 and so on. Any folder lists them, as does any .xml."""

    def __init__(self):
        super().__init__({"*": self._listing})
        self._entries = []

    def publish(self, stories, at):
        head = f'<meta property="article:published_time" content="{at}">'
        for headline, paragraphs in stories:
            path = f"/news/{len(self._entries) + 1}"
            self.pages[path] = article_page(headline, *paragraphs, head=head)
            self._entries.append((self.at(path), at))

    def _listing(self, hit):
        if hit.path.endswith(".xml"):
            return rss(*self._entries)
        return index_page(*(url for url, _ in self._entries))


@pytest.fixture(scope="module")
def news():
    with News() as site:
        yield site


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return {"ja": japanese_sample(tmp_path_factory.mktemp("sample")), "en": english_sample()}


@pytest.fixture(scope="module")
def readers_folder(tmp_path_factory, prefect_server, news, samples):
    """Three versions, from the demo's sample. The site has more news, which is not crawled yet."""
    from kotovec.flows.launch import trigger

    folder, sample = tmp_path_factory.mktemp("reader"), samples["ja"]
    workspace = Workspace.open(folder / "workspace", {"crawl": {"delay": 0}})
    encyclopaedia = Corpus(path=str(sample.encyclopaedia), source="wikipedia")
    (crm := folder / "crm.csv").write_text("id,text\n1042,猫の餌について相談を受けた。\n", "utf-8")
    trigger(workspace, "ingest", corpora=[encyclopaedia, Corpus(path=str(crm))])
    trigger(workspace, "train")
    for stories, day in zip(sample.days, DAYS, strict=False):
        news.publish(stories, day)
        trigger(workspace, "crawl", sites=[Site(url=news.url)])
        trigger(workspace, "train")
    news.publish([(f"{label}の話題", [text]) for text, label in labelled_texts(0, 30)], DAYS[-1])
    (workspace.root / "kotovec.yaml").write_text(f"sites: [{news.url}]\n")
    write_example_files(folder, workspace.registry.load())
    return folder


@pytest.fixture
def folder(readers_folder, tmp_path, monkeypatch):
    shutil.copytree(readers_folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path
