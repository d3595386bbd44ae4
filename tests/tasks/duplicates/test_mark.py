import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from news_pages import FLASH, NOUNS, paragraphs

from kotovec.storage.intake import add_documents
from kotovec.storage.records import Document, document_rows
from kotovec.storage.sql import query
from kotovec.storage.tables import DOCUMENTS, DROPPED, DUPLICATES
from kotovec.storage.views import run_query
from kotovec.tasks.duplicates import mark
from kotovec.tasks.duplicates.signatures import sign, similarity
from kotovec.tasks.sentences.build import build_sentences


def text(seed, count=6):
    return "\n".join(paragraphs(seed, count))


def add(workspace, texts, source="own"):
    documents = [Document(text, key=str(key), url=str(key)) for key, text in texts.items()]
    with workspace.lake.transaction() as transaction:
        add_documents(transaction, source, "ingest", document_rows(source, documents))


def marked(workspace):
    mark.mark_duplicates(workspace)
    with workspace.lake.snapshot() as snapshot:
        rows = query(
            snapshot,
            """select id, reason, detail from documents
               join duplicates using (serial, batch) join dropped using (serial, batch, url)""",
            documents=DOCUMENTS,
            duplicates=DUPLICATES,
            dropped=DROPPED,
        )
    return {row["id"]: f"{row['reason']} {row['detail']}" for row in rows.to_pylist()}


@pytest.mark.parametrize("round_documents", [1, 1000])
def test_copies_name_their_original(workspace, monkeypatch, round_documents):
    monkeypatch.setattr(mark, "ROUND_DOCUMENTS", round_documents)
    add(workspace, {"a": text(1) + "AI 2024", "b": text(2), "c": "".join(FLASH)})
    copies = {"x": text(1) + "ａｉ２０２４", "y": text(2) + FLASH[0], "z": "\n".join(FLASH)}
    add(workspace, copies | {"new": text(3), "half": text(2, 3) + text(4, 3)}, "wire")
    assert marked(workspace) == {
        "wire:x": "duplicate of own:a",
        "wire:y": "near duplicate of own:b",
        "wire:z": "duplicate of own:c",
    }
    assert not mark.mark_duplicates(workspace).batches


@pytest.mark.parametrize("is_marked_between", [False, True])
def test_old_revisions_are_no_originals(workspace, is_marked_between):
    add(workspace, {"a": text(1), "b": text(2)})
    if is_marked_between:
        marked(workspace)
    add(workspace, {"a": text(1) + FLASH[0], "b": text(3), "c": text(2)})
    assert marked(workspace) == {}


def test_a_copy_is_learned_once_its_original_says_something_else(workspace):
    add(workspace, {"a": text(1), "b": text(2)})
    add(workspace, {"x": text(1), "y": text(1), "z": text(2)}, "wire")
    marked(workspace)
    add(workspace, {"a": text(3), "b": text(2) + FLASH[0]})
    mark.mark_duplicates(workspace)
    build_sentences(workspace)
    learned = run_query(workspace, "select distinct document_id as id from sentences order by 1")
    assert [row["id"] for row in learned] == ["own:a", "own:b", "wire:x"]
    assert len(run_query(workspace, "from documents")) == 5
    assert not mark.mark_duplicates(workspace).batches


def test_old_text_is_not_read_again(workspace, monkeypatch):
    add(workspace, {n: text(n) for n in range(20)})
    marked(workspace)
    signed = []
    monkeypatch.setattr(mark, "sign", lambda texts: signed.extend(texts) or sign(texts))
    add(workspace, {"late": text(7)})
    assert marked(workspace) == {"own:late": "duplicate of own:7"}
    assert signed == [text(7)]


@pytest.mark.parametrize("size", [1, 2, 6])
def test_a_flood_collapses(workspace, size):
    numbers = random.Random(0).sample(range(10**5), 3000)
    add(workspace, {n: f"{text(1, size)}今すぐ{n}番へ。" for n in numbers})
    assert len(marked(workspace)) > 0.98 * 3000


def test_short_and_templated_texts_survive(workspace):
    pick, nouns = random.Random(0).choice, NOUNS.split()
    short = {f"{a}の{b}" for a in nouns for b in nouns} | {"", "。", "犬", "猫"}
    templated = {
        f"{pick(nouns)}駅は、{pick(nouns)}市にある{pick(nouns)}線の駅である。"
        f"{1900 + n % 97}年に開業し、利用者は{n * 37}人で、近くに{pick(nouns)}がある。"
        for n in range(2000)
    }
    add(workspace, dict(enumerate(sorted(short | templated))))
    assert marked(workspace) == {}


@given(st.lists(st.text(max_size=30), max_size=8))
def test_a_signature_does_not_depend_on_its_neighbours(texts):
    assert sign(texts).tolist() == [sign([each])[0].tolist() for each in texts]


def test_similarity_estimates_the_shared_shingles():
    def shingles(whole):
        return {whole[n : n + 5] for n in range(len(whole) - 4)}

    pairs = [
        (text(n, 8).replace("\n", ""), text(n, 1 + n % 8).replace("\n", "")) for n in range(80)
    ]
    exact = [len(shingles(a) & shingles(b)) / len(shingles(a) | shingles(b)) for a, b in pairs]
    estimated = similarity(*map(sign, zip(*pairs, strict=True)))
    assert np.abs(estimated - exact).mean() < 0.04


def test_stored_signatures_stay_comparable():
    assert sign(["".join(FLASH)])[0, 0] == 15650488698837685811
