from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sudachipy import Dictionary

from kotovec.demo.japanese import japanese_sample
from kotovec.errors import KotovecError
from kotovec.text.languages import ja
from kotovec.text.spec import TokenizerSpec
from kotovec.text.tokenizer import tokenizer

NUMBERS = [
    "2024年に1,000円と3.5万円、二千五百円、千人、1億2000万人が1,2,3と数えた。",
    "一(いち)から十まで、すごーーい漢字(かんじ)を007番に書いた。",
    "九州の八百屋は第3四半期に1.5倍になった.",
]
# Numerals, katakana, readings, long vowels, combining marks and unknown letters all have rules.
PIECES = [
    *"012,.一二十千万〇、ー-〜()ァッヌポメン漢あんをの・ %aβяé\u0301々ヶ🏽😀𠮷한",
    *(
        "(かん)",
        "(ア)",
        "000",
        "ソフト",
        "東京都",
        "国家公務員",
        "mail",
        "メートル",
        "一つ",
        "すご",
    ),
]


@pytest.fixture(autouse=True, scope="module")
def _every_corpus_is_read_in_bulk():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ja, "BULK_CHARACTERS", 0)
        yield


def tokens(text, **settings):
    """Of a corpus, having checked that a query gets the same."""
    splitter = tokenizer(TokenizerSpec(**settings))
    found = splitter.tokenize_many(splitter.sentences(text)).flatten().to_pylist()
    assert splitter.tokenize(text) == found
    return found


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "国家公務員 が 林檎 を 食べる た"),
        ({"form": "dictionary"}, "国家公務員 が りんご を 食べる た"),
        ({"form": "surface"}, "国家公務員 が りんご を 食べ た"),
        ({"split_mode": "A"}, "国家 公務 員 が 林檎 を 食べる た"),
        ({"parts_of_speech": ("名詞", "動詞")}, "国家公務員 林檎 食べる"),
        ({"stop_words": ("りんご", "が")}, "国家公務員 を 食べる た"),
    ],
)
def test_settings(settings, expected):
    assert tokens("国家公務員が、りんごを食べた。", **settings) == expected.split()


@pytest.mark.parametrize(
    ("spellings", "token"),
    [
        ("iPhone iphone ｉＰｈｏｎｅ IPHONE", "iPhone"),
        ("スマートフォン ｽﾏｰﾄﾌｫﾝ スマート\u200bフォン", "スマートフォン"),
        ("生成AI 生成ＡＩ 生成ai", "生成AI"),
        ("Go GO", "go"),
        ("C++ ｃ＋＋", "c++"),
    ],
)
def test_spellings_meet_in_one_token(spellings, token):
    for spelling in spellings.split():
        assert tokens(f"その{spelling}を使う") == ["其の", token, "を", "使う"]


def test_tokens_are_sudachis_own(tmp_path):
    sudachi = Dictionary().tokenizer()
    stories = japanese_sample(tmp_path).days[0]
    for text in [*NUMBERS, *(text for story in stories for text in story.paragraphs)]:
        words = [m for m in sudachi.tokenize(text) if m.part_of_speech()[0] != "補助記号"]
        assert tokens(text) == [word.normalized_form() for word in words]


@pytest.mark.parametrize(
    "spec", [{}, {"split_mode": "A", "form": "surface"}, {"parts_of_speech": ("名詞",)}]
)
@settings(max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join)))
def test_the_bulk_search_agrees_with_sudachi(spec, sentences):
    splitter = tokenizer(TokenizerSpec(**spec))
    sentences = splitter.sentences("\n".join(sentences))
    assert splitter.tokenize_many(sentences).to_pylist() == list(map(splitter.tokenize, sentences))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("あ" * 20000, "あ" * 20000), ("㍿" * 6000, "株式会社" * 6000), ("𠮷" * 13000, "𠮷" * 13000)],
    ids=["kana", "expanding", "four bytes"],
)
def test_any_length_passes_whole(text, expected):
    assert "".join(tokens(text, form="surface")) == expected


def test_only_the_pinned_releases_are_searched_in_bulk(monkeypatch):
    assert ja.Japanese(TokenizerSpec())._bulk
    monkeypatch.setitem(ja.BULK_RELEASES, "sudachidict-core", "20200330")
    japanese = ja.Japanese(TokenizerSpec())
    assert japanese.spaced(["猫が好き"]) == ["猫 が 好き"]
    assert not japanese._bulk


def test_a_window_cuts_no_word():
    assert tokens("国家公務員が東京都庁で働き" * 500) == tokens("国家公務員が東京都庁で働き") * 500


def test_threads_can_share_a_tokenizer():
    splitter, texts = tokenizer(TokenizerSpec()), NUMBERS * 100
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(splitter.tokenize, texts)) == list(map(splitter.tokenize, texts))


def test_an_unknown_part_of_speech_is_named():
    with pytest.raises(KotovecError, match="'noun'"):
        tokens("犬", parts_of_speech=("名詞", "noun"))
