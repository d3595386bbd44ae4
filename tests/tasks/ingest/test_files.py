import gzip
import io
from datetime import UTC, datetime

import pytest
from ingesting import counts, dropped, read, select, tar, texts, write
from loopback import article_page
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

TEXT = "町に新しい駅ができた。\n朝は人で混み合う。"


def test_livedoor_as_archive_and_folder(workspace, tmp_path):
    members = {
        "text/README.txt": "説明",
        "text/smax/LICENSE.txt": "条件",
        "text/smax/smax-1.txt": f"http://news.example/1/\n2012-05-01T09:30:00+0900\n新駅\n{TEXT}\n",
    }
    read(workspace, write(tmp_path / "ldcc.tar.gz", gzip.compress(tar(members))))
    found = select(workspace, "select url, published_at, title, label, text from documents")
    when = datetime(2012, 5, 1, 0, 30, tzinfo=UTC)
    assert found == [("http://news.example/1/", when, "新駅", "smax", TEXT)]
    for name, content in members.items():
        write(tmp_path / "ldcc" / name, content)
    assert counts(read(workspace, tmp_path / "ldcc")) == {"unchanged": 1, "dropped": 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "iso2022_jp"])
def test_text_in_any_usual_encoding(workspace, tmp_path, encoding):
    read(workspace, write(tmp_path / "a.txt", TEXT.replace("\n", " \r\n").encode(encoding)))
    assert texts(workspace) == [TEXT]


def test_a_stray_byte_costs_only_its_line(workspace, tmp_path):
    read(workspace, write(tmp_path / "a.txt", TEXT.encode() + b"\n\xff\n"))
    assert texts(workspace) == [TEXT]
    assert dropped(workspace)[0][1].startswith("line 3")


def test_one_endless_line_is_cut_between_words(workspace, tmp_path):
    read(workspace, write(tmp_path / "text8", "eleven " * 200_000))
    parts = texts(workspace)
    assert len(parts) == 3
    assert " ".join(parts).split() == ["eleven"] * 200_000


def test_markdown_keeps_prose_and_sections(workspace, tmp_path):
    content = (
        "--- \ndate: 2024/1/5\n--- \n# 新駅\n\n"
        "**駅**が[でき\nた](http://a.example)。![図](a.png)\n\n"
        "```\ncode\n```\n## 今後\n- 店も入る。\n"
    )
    read(workspace, write(tmp_path / "a.md", content))
    found = select(workspace, "select title, section, text from paragraphs order by position")
    assert found == [("新駅", None, "駅ができた。"), ("新駅", "今後", "店も入る。")]
    assert select(workspace, "select day(published_at) from documents") == [5]


def test_leipzig_gives_only_its_sentences(workspace, tmp_path):
    members = {
        "jpn_10K-sentences.txt": '1\t雨だ。\n2\t"晴れ"だ。\n',
        "jpn_10K-words.txt": "1\t雨\t9\n",
    }
    read(workspace, write(tmp_path / "jpn_10K.tar", tar(members)))
    assert texts(workspace) == ['"晴れ"だ。', "雨だ。"]


def test_a_saved_page_is_cleaned(workspace, tmp_path):
    path = write(tmp_path / "a.html", article_page("新しい駅").encode("cp932"))
    read(workspace, path)
    ((url, title, text),) = select(workspace, "select url, title, text from documents")
    assert (url, title) == (str(path), "新しい駅")
    assert text.startswith("新しい駅について")


def test_a_web_archive_gives_its_whole_articles(workspace, tmp_path):
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=False)
    for name, status in (("a", "200 OK"), ("b", "404 Not Found"), ("c", "200 OK")):
        fields = [("Content-Type", "text/html"), ("Content-Encoding", "gzip")]
        record = writer.create_warc_record(
            f"https://news.example/{name}.html",
            "response",
            io.BytesIO(body := gzip.compress(article_page(f"記事{name}").encode())),
            len(body),
            http_headers=StatusAndHeaders(status, fields, "HTTP/1.1"),
        )
        writer.write_record(record)
    path = write(tmp_path / "a.warc.gz", gzip.compress(buffer.getvalue()[:-20]))
    assert "cut short" in read(workspace, path).failures[0]
    assert select(workspace, "select url from documents") == ["https://news.example/a.html"]
    assert not read(workspace, write(path, gzip.compress(buffer.getvalue()))).failures
    assert sorted(select(workspace, "select title from documents")) == ["記事a", "記事c"]


def test_contacts_in_common_crawls_text_are_masked(workspace, tmp_path):
    buffer, text = io.BytesIO(), "問い合わせは taro@mail.example へ。".encode()
    writer = WARCWriter(buffer, gzip=False)
    url = "https://news.example/"
    writer.write_record(writer.create_warc_record(url, "conversion", io.BytesIO(text), len(text)))
    read(workspace, write(tmp_path / "a.wet", buffer.getvalue()))
    assert texts(workspace) == ["問い合わせは [✉] へ。"]
