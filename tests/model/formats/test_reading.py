import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from models import random_model

import kotovec
from kotovec.model.formats import word2vec_binary, word2vec_text
from kotovec.model.formats.incoming import FormatError
from kotovec.model.formats.reading import read_vectors


def read(path, allow_pickle=False):
    chunks = list(read_vectors(path, allow_pickle))
    words = [word.decode() for chunk in chunks for word in chunk.words]
    return words, np.concatenate([chunk.vectors for chunk in chunks])


@pytest.mark.parametrize("name", ["vectors", "vectors.gz", "vectors.bz2"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}, None])
def test_what_gensim_writes_is_read_exactly(tmp_path, name, options):
    keyed, path = random_model(["猫", "10", "\u3000", "</s>"]).to_gensim(), tmp_path / name
    keyed.save(str(path)) if options is None else keyed.save_word2vec_format(str(path), **options)
    words, vectors = read(path, allow_pickle=options is None)
    assert words == keyed.index_to_key
    assert np.array_equal(vectors, keyed.vectors)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("lee_fasttext.vec", {}),
        ("test_glove.txt", {"no_header": True}),
        ("euclidean_vectors.bin", {"binary": True}),
    ],
)
def test_files_of_other_tools_are_read_as_gensim_reads_them(name, options):
    keyed = KeyedVectors.load_word2vec_format(datapath(name), **options)
    words, vectors = read(Path(datapath(name)))
    assert words == keyed.index_to_key
    np.testing.assert_allclose(vectors, keyed.vectors, rtol=1e-6)


@given(
    st.lists(st.text("a猫1.", min_size=1, max_size=3), min_size=3, max_size=3, unique=True),
    arrays(np.float32, (3, 2), elements=st.floats(allow_nan=False, allow_infinity=False, width=32)),
    st.sampled_from(["word2vec-text", "word2vec-binary"]),
    st.integers(50, 90),
)
def test_any_export_reads_back_in_chunks_of_any_size(
    tmp_path_factory, words, vectors, format, size
):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{format}"
    kotovec.export(replace(random_model(words), vectors=vectors), path, format)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(word2vec_text, "CHUNK_BYTES", size)
        patch.setattr(word2vec_binary, "CHUNK_BYTES", size - 49)
        found = read(path)
    assert found[0] == words
    assert np.array_equal(found[1], vectors)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff2 2\r\na 1 2 \r\n\r\n. . . 3 4\r\n",
        "a\t1\t2\n. . .\t3.0\t4e0",
        "\n a  1.0  2.0\n. . . 3 +4\n\n",
    ],
)
def test_text_may_be_laid_out_in_many_ways(tmp_path, text):
    (tmp_path / "v").write_bytes(text.encode())
    words, vectors = read(tmp_path / "v")
    assert (words, vectors.tolist()) == (["a", ". . ."], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"Just some prose.\n", "does not begin like"),
        (b"2 99999999\n", "does not begin like"),
        (b"3 2\na 1 2\nb 3 4\n", "promises 3 words, but it holds 2"),
        (b"3 2\na 1 2\nb 3\nc 5 6\n", "line 3 "),
        (b"a 1 2\nb 3 4\nc 0.5 6 7\n", "line 3 "),
        (b"a 1 2\nb 3 x\n", "line 2 "),
        (b"2 2\na " + bytes(8) + b"b \0\0", "cut short"),
        (gzip.compress(b"a 1 2\n" * 99)[:-9], "cut short"),
        (b"\x80\x04anything", "--allow-pickle"),
        (b"PK\x03\x04", "Unpack"),
        (b"\xba\x16\x4f\x2f", r"\.vec"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, message):
    (tmp_path / "v").write_bytes(data)
    with pytest.raises(FormatError, match=message):
        read(tmp_path / "v")
