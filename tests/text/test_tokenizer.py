import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kotovec.text.normalize import normalize
from kotovec.text.spec import TokenizerSpec
from kotovec.text.tokenizer import tokenizer

PIECES = [
    *"。「」()!?. \n\t\u3000,+#'-ー",
    "New York",
    "猫",
    "學習",
    "した",
    "ＡＩ",
    "12",
    "İ",
    "😀",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)
languages = pytest.mark.parametrize("language", ["ja", "zh", "en"])


@languages
@given(text=texts)
def test_sentences_lose_only_white_space(language, text):
    sentences = tokenizer(TokenizerSpec(language=language)).sentences(text)
    assert "".join("".join(sentences).split()) == "".join(normalize(text).split())


@languages
@given(text=texts)
def test_a_query_gets_the_corpus_tokens_and_none_is_blank_or_a_symbol(language, text):
    splitter = tokenizer(TokenizerSpec(language=language))
    sentences = splitter.sentences(text)
    lists = splitter.tokenize_many(sentences)
    assert len(lists) == len(sentences)
    assert lists.flatten().to_pylist() == splitter.tokenize(text)
    for token in splitter.tokenize(text):
        assert token.split() == [token]
        assert any(map(str.isalnum, token))


def test_each_sentence_keeps_its_own_tokens():
    splitter = tokenizer(TokenizerSpec(language="en", stop_words=("The",)))
    lists = splitter.tokenize_many(["The cat sat", "...", "the", "on the mat"])
    assert lists.to_pylist() == [["cat", "sat"], [], [], ["on", "mat"]]


def test_a_query_loads_nothing_heavy():
    script = """
import sys
from kotovec.text.tokenizer import TokenizerSpec, tokenizer
assert tokenizer(TokenizerSpec()).tokenize("犬が") == ["犬", "が"]
assert not {"pyarrow", "numba", "chardet", "rjieba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
