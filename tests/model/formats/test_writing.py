from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest
from gensim.models import KeyedVectors
from models import random_model

import kotovec
from kotovec.model.formats.writing import FORMATS

WORDS = ["酢橘", "new york", "new_york", "a\tb\nc", "猫", "1,000"]
UNBROKEN = ["酢橘", "new_york_", "new_york", "a_b_c", "猫", "1,000"]
MODEL = random_model(WORDS, "ja")


@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
@pytest.mark.parametrize("format", ["word2vec-text", "word2vec-binary", "gensim"])
def test_gensim_reads_the_same_vectors(tmp_path, format, name):
    kotovec.export(MODEL, path := str(tmp_path / name), format)
    if format == "gensim":
        keyed = KeyedVectors.load(path)
    else:
        keyed = KeyedVectors.load_word2vec_format(path, binary=format == "word2vec-binary")
    assert keyed.index_to_key == (WORDS if format == "gensim" else UNBROKEN)
    assert np.array_equal(keyed.vectors, MODEL.vectors)


def test_parquet_has_a_row_for_each_of_the_most_frequent_words(tmp_path):
    assert kotovec.export(MODEL, tmp_path / "v.parquet", "parquet", limit=2) == 2
    table = pq.read_table(tmp_path / "v.parquet").to_pydict()
    assert (table["word"], table["count"]) == (WORDS[:2], [12, 10])
    assert np.array_equal(table["vector"], MODEL.vectors[:2])


def test_the_projector_gets_a_label_for_each_row(tmp_path):
    kotovec.export(MODEL, tmp_path, "projector")
    assert (tmp_path / "metadata.tsv").read_text().splitlines() == UNBROKEN
    assert np.array_equal(np.loadtxt(tmp_path / "vectors.tsv", np.float32), MODEL.vectors)


def test_a_bundle_answers_raw_text_without_the_training_state(tmp_path):
    for _ in range(2):
        kotovec.export(replace(MODEL, input=-MODEL.vectors), tmp_path / "bundle", "bundle")
    bundled = kotovec.load(tmp_path / "bundle")
    assert bundled.most_similar("すだち") == MODEL.most_similar("酢橘")
    assert (len(bundled.output), bundled.input) == (0, None)


@pytest.mark.parametrize("format", ["bundle", "parquet"])
@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_an_export_never_replaces_a_folder_of_other_files(tmp_path, format, name):
    (folder := tmp_path / "mine").mkdir()
    (folder / name).write_text("keep")
    with pytest.raises(kotovec.KotovecError, match="Name a new path"):
        kotovec.export(MODEL, folder, format)
    assert {path.name for path in tmp_path.rglob("*")} == {"mine", name}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["hot => hot, c\\#, cold", "c\\# => c\\#, hot, cold", "cold => cold, c\\#, hot"]),
        ({"topn": 1}, ["hot => hot, c\\#", "c\\# => c\\#, hot"]),
        (
            {"words": ["Cold", "unheard"]},
            ["hot => hot, cold", "c\\# => c\\#, cold", "cold => cold, c\\#, hot"],
        ),
        ({"words": ["cold"], "limit": 1}, ["hot => hot, cold", "cold => cold, hot"]),
        ({"words": []}, []),
        ({"threshold": 0.99}, ["hot => hot, c\\#", "c\\# => c\\#, hot"]),
        ({"block": ["C#, unheard"]}, ["hot => hot, cold", "cold => cold, hot"]),
        ({"block": ["hot⇒cold", "cold ＝＞ c\\#"]}, ["hot => hot, c\\#", "c\\# => c\\#, hot"]),
        ({"block": ["cold => hot, c#"]}, ["hot => hot, c\\#", "c\\# => c\\#, hot"]),
    ],
)
def test_synonyms_are_mutual_neighbours_that_the_options_allow(tmp_path, options, expected):
    vectors = np.array([[1, 0], [1, 0.1], [1, 0.6], [-1, 0], [1, 0]], np.float32)
    model = replace(random_model(["hot", "c#", "cold", "far", "2024"], "en"), vectors=vectors)
    assert kotovec.export(model, tmp_path / "synonyms.txt", "synonyms", **options) == len(expected)
    assert (tmp_path / "synonyms.txt").read_text().splitlines()[1:] == expected


def test_a_mistyped_word_of_the_block_list_is_reported(tmp_path, caplog):
    kotovec.export(MODEL, tmp_path / "synonyms.txt", "synonyms", block=["猫, 描"])
    assert caplog.messages == ["'描' is no word of the model, so it blocks nothing."]


def test_function_words_get_no_synonyms(tmp_path):
    model = random_model([f"w{number}" for number in range(800)], dim=2)
    kotovec.export(model, tmp_path / "synonyms.txt", "synonyms", topn=20)
    listed = set((tmp_path / "synonyms.txt").read_text().replace(",", "").split())
    assert listed & {"w0", "w1", "w2"} == {"w2"}


@pytest.mark.parametrize("name", ["out", "out.gz"])
@pytest.mark.parametrize("format", FORMATS)
def test_an_export_replaces_only_one_of_its_own_format(tmp_path, format, name):
    kotovec.export(MODEL, path := tmp_path / name, format)
    for other in set(FORMATS) - {format}:
        with pytest.raises(kotovec.KotovecError, match="not an export of this kind"):
            kotovec.export(MODEL, path, other)
    kotovec.export(MODEL, path, format, limit=2)


@pytest.mark.parametrize("content", [b"id,text\n1,a\n", b"1 2\n3 4\n", b"\x1f\x8b?", b"a => b\n"])
@pytest.mark.parametrize("format", FORMATS)
def test_an_export_never_replaces_another_file(tmp_path, format, content):
    (path := tmp_path / "copy.csv").write_bytes(content)
    with pytest.raises(kotovec.KotovecError, match="Name a new path"):
        kotovec.export(MODEL, path, format)
    assert path.read_bytes() == content


def test_an_export_fills_an_empty_file(tmp_path):
    (path := tmp_path / "made by mktemp").touch()
    kotovec.export(MODEL, path, "parquet")
    assert len(pq.read_table(path)) == len(WORDS)
