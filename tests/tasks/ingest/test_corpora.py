import os
import shutil

import pytest
from ingesting import counts, dropped, jsonl, read, select, texts, write, zipped

from kotovec.config.ingest import Corpus
from kotovec.errors import KotovecError
from kotovec.storage.workspace import Workspace
from kotovec.tasks.ingest import batching, jobs, parsing
from kotovec.tasks.ingest.corpora import preview
from kotovec.tasks.ingest.repeats import MET


def rows(*texts, first=1):
    return jsonl(*({"id": number, "text": text} for number, text in enumerate(texts, first)))


def long_file(path, count=3000):
    """Several pieces long, with every id used ten times."""
    records = ({"id": n % (count // 10), "text": f"{n}番の話。" * 100} for n in range(count))
    return write(path, jsonl(*records))


def test_an_unchanged_touched_or_copied_file_is_not_parsed_again(workspace, tmp_path, monkeypatch):
    path = write(workspace.root / "data" / "news.jsonl", rows("一つ目", "二つ目"))
    assert counts(read(workspace, "data")) == {"new": 2}
    assert select(workspace, "select id, url from documents order by id")[0] == (
        "data:1",
        str(path),
    )
    monkeypatch.setattr(jobs, "parse_files", None)
    os.utime(path, (0, 0))
    copy = Workspace.open(shutil.copytree(workspace.root, tmp_path / "copy"))
    for place in (workspace, workspace, copy):
        tally = read(place, "data")
        assert (counts(tally), tally.batches) == ({"unchanged": 2}, set())
        assert preview(place, [Corpus(path="data")])[0].files == 0


def test_a_changed_file_gives_revisions_and_keeps_missing_rows(workspace, tmp_path):
    path = write(tmp_path / "a.jsonl", rows("甲", "乙", "丙"))
    read(workspace, path)
    write(path, rows("甲", "丁"))
    assert preview(workspace, [Corpus(path=str(path))])[0].size == path.stat().st_size
    assert counts(read(workspace, path)) == {"unchanged": 1, "revised": 1}
    assert texts(workspace) == sorted("甲丁丙")


def test_files_of_one_folder_keep_their_own_ids(workspace, tmp_path):
    write(tmp_path / "in" / "a.jsonl", rows("甲"))
    second = write(tmp_path / "in" / "b.jsonl", rows("乙"))
    read(workspace, tmp_path / "in", source="mine")
    write(second, rows("丙"))
    assert counts(read(workspace, tmp_path / "in", source="mine"))["revised"] == 1
    assert texts(workspace) == sorted("甲丙")


@pytest.mark.parametrize(
    ("name", "make"),
    [("data.jsonl", rows), ("memo.txt", str), ("all.zip", lambda text: zipped({"a.txt": text}))],
)
def test_files_of_one_name_do_not_replace_each_other(workspace, tmp_path, name, make):
    read(workspace, write(tmp_path / "a" / name, make("甲の話")))
    read(workspace, write(tmp_path / "b" / name, make("乙の話")))
    assert counts(read(workspace, write(tmp_path / "c" / name, make("乙の話")))) == {"unchanged": 1}
    assert counts(read(workspace, write(tmp_path / "a" / name, make("丙の話")))) == {"revised": 1}
    assert texts(workspace) == sorted(["乙の話", "丙の話"])


def test_a_moved_file_goes_on_revising_its_documents(workspace, tmp_path):
    read(workspace, write(tmp_path / "a" / "x.jsonl", rows("甲")))
    moved = (tmp_path / "a").rename(tmp_path / "b") / "x.jsonl"
    read(workspace, moved)
    assert counts(read(workspace, write(moved, rows("乙")))) == {"revised": 1}


def test_a_later_export_revises_a_named_source_and_says_so(workspace, tmp_path):
    read(workspace, write(tmp_path / "monday.jsonl", rows("甲")), source="news")
    tally = read(workspace, write(tmp_path / "tuesday.jsonl", rows("乙")), source="news")
    assert texts(workspace) == ["乙"]
    assert "became revisions" in tally.warnings[0]


def test_a_killed_run_resumes_to_the_same_documents(workspace, tmp_path, monkeypatch):
    path, calls = long_file(tmp_path / "a.jsonl"), []
    monkeypatch.setattr(jobs, "MIN_BYTES_FOR_WORKERS", 0)
    whole = Workspace.open(tmp_path / "whole", {"workers": {"processes": 2}})
    read(whole, path)

    def dies_once(source, job):
        calls.append(job)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return parsing.parse(source, job)

    monkeypatch.setattr(batching, "BATCH_BYTES", 1)
    monkeypatch.setattr(jobs, "parse", dies_once)
    alone = Workspace.open(workspace.root, {"workers": {"processes": 1}})
    with pytest.raises(KeyboardInterrupt):
        read(alone, path)
    kept = len(texts(alone))
    assert 0 < kept < 3000
    assert counts(read(alone, path)) == {"unchanged": kept, "new": 3000 - kept}
    assert sum(parcel.documents for job in calls for parcel, _ in job) == 3000
    listing = "select id, text from documents order by id"
    assert select(alone, listing) == select(whole, listing)
    with alone.lake.snapshot() as snapshot:
        assert not snapshot.parts(MET)


def test_the_limit_spans_files_and_can_be_raised(workspace, tmp_path):
    write(tmp_path / "in" / "a.jsonl", rows("一", "二"))
    write(tmp_path / "in" / "b.jsonl", rows("三", "四", first=3))
    write(tmp_path / "in" / "c.jsonl", rows("五", first=5))
    assert counts(read(workspace, tmp_path / "in", limit=3)) == {"new": 3}
    assert counts(read(workspace, tmp_path / "in", limit=3)) == {"unchanged": 3}
    assert counts(read(workspace, tmp_path / "in")) == {"unchanged": 3, "new": 2}


def test_a_missing_path_stops_everything_before_it_starts(workspace, tmp_path):
    with pytest.raises(KotovecError, match=r"no file or folder at .*absent"):
        read(workspace, write(tmp_path / "a.txt", "本文"), tmp_path / "absent")
    assert not workspace.root.exists()


@pytest.mark.parametrize("content", ["", "text\n", "id,text\n1,\n"])
def test_a_corpus_without_documents_fails_and_stores_nothing(workspace, tmp_path, content):
    (failure,) = read(workspace, write(tmp_path / "a.csv", content)).failures
    assert "Found no documents" in failure
    assert not workspace.lake.manifest_path.exists()


def test_folders_give_labels_and_skipped_files_are_listed(workspace, tmp_path):
    folder = tmp_path / "[in]"
    for name in ("犬/a.txt", "猫/a.txt", "猫/.hidden.txt", "README.md", "猫/b.png"):
        write(folder / name, f"{name}の話")
    (folder / "犬" / "loop").symlink_to(folder)
    warnings = " ".join(read(workspace, folder).warnings)
    assert select(workspace, "select label from documents order by id") == ["犬", "猫"]
    assert "README.md" not in warnings
    assert "猫/b.png" in warnings
    assert {reason for reason, _ in dropped(workspace)} == {"skipped file", "about the corpus"}
    assert counts(read(workspace, folder / "**" / "a.txt")) == {"unchanged": 2}


def test_the_workspace_is_no_part_of_a_folder_that_holds_it(workspace, tmp_path):
    write(tmp_path / "a.txt", "本文")
    read(workspace, tmp_path)
    assert counts(read(workspace, tmp_path)) == {"unchanged": 1}
