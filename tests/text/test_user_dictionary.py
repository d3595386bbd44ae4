import pytest

from kotovec.config.layers import resolve
from kotovec.config.text import TextSettings
from kotovec.errors import KotovecError
from kotovec.text.spec import TokenizerSpec
from kotovec.text.tokenizer import tokenizer

LIST = "# 製品名\n新NISA\n\n  ちいかわ  \nＦ＃  # a language\n1,000円カット\n"
WORDS = {"新NISA", "ちいかわ", "F#", "1,000円カット"}
SUDACHI = (
    "新nisa,4786,4786,5000,新NISA,名詞,固有名詞,一般,*,*,*,シンニーサ,新NISA,*,*,*,*,*\n"
    "新ニーサ,4786,4786,5000,新ニーサ,名詞,固有名詞,一般,*,*,*,シンニーサ,新NISA,*,*,*,*,*\n"
)


@pytest.fixture
def spec_of(tmp_path):
    def read(content, **settings):
        (tmp_path / "words").write_bytes(content.encode() if isinstance(content, str) else content)
        return TokenizerSpec.from_settings(
            TextSettings(user_dictionary="words", **settings), tmp_path
        )

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "euc-jp", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_list_however_saved(spec_of, encoding, newline):
    assert spec_of(LIST.replace("\n", newline).encode(encoding)).user_tokens == WORDS


@pytest.mark.parametrize(
    ("language", "encoding", "words"),
    [("ja", "cp932", {"スマートフォン", "タブレット"}), ("zh", "gbk", {"机器学习", "人工智能"})],
)
def test_a_short_list_in_the_encoding_of_windows(spec_of, language, encoding, words):
    assert spec_of("\n".join(words).encode(encoding), language=language).user_tokens == words


@pytest.mark.parametrize(
    "content",
    [
        SUDACHI,
        SUDACHI.replace(",", "\t"),
        SUDACHI.replace(",", ";"),
        "社内辞書,,,\n見出し,左連接ID,右連接ID,コスト,表記\n" + SUDACHI + ",,,,\n",
        "Index_Form,Cost,Headword,Normalized_Form\n新nisa,1,新NISA,\n新ニーサ,1,,新NISA\n",
    ],
)
def test_sudachi_entries_meet_in_their_normal_form(spec_of, content):
    assert tokenizer(spec_of(content)).tokenize("新ＮＩＳＡと新ニーサ") == [
        "新NISA",
        "と",
        "新NISA",
    ]


@pytest.mark.parametrize(
    ("language", "words", "text", "expected"),
    [
        (
            "ja",
            "ちいかわ\nちいかわ展",
            "私はちいかわ展とちいかわを見た",
            "私 は ちいかわ展 と ちいかわ を 見る た",
        ),
        ("ja", "京都\nAI\nGPT-4o", "東京都のmailとgpt-4O", "東京都 の mail と GPT-4o"),
        ("ja", "Windows 1", "Windows 1とWindows 11", "Windows_1 と Windows 11"),
        ("zh", "機器學習", "我学机器学习和機器學習", "我学 机器学习 和 机器学习"),
        ("en", "New York\n.NET", "New  York's .NET in New Yorker", "new_york .net in new yorker"),
    ],
)
def test_words_stay_whole_but_break_no_other(spec_of, language, words, text, expected):
    splitter = tokenizer(spec_of(words, language=language))
    assert splitter.tokenize(text) == expected.split()
    assert splitter.tokenize_many(splitter.sentences(text)).to_pylist() == [expected.split()]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("犬,猫,鳥", "several columns"),
        ("あ" * 300, "255 characters"),
        (b"PK\x03\x04\x00\x81\xff", "Save it as UTF-8"),
    ],
)
def test_a_bad_file_names_the_cause(spec_of, content, cause):
    with pytest.raises(KotovecError, match=cause):
        spec_of(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(KotovecError, match=r"no user dictionary at .* Correct text"):
        TokenizerSpec.from_settings(TextSettings(user_dictionary="words"), tmp_path)


def test_user_words_change_the_stamp_and_settings_the_fingerprint(spec_of):
    empty, listed = spec_of(""), spec_of(LIST)
    assert empty.fingerprint == listed.fingerprint != spec_of("", split_mode="A").fingerprint
    assert empty.stamp != listed.stamp == spec_of("\n".join(sorted(WORDS))).stamp
    assert TokenizerSpec.model_validate_json(listed.model_dump_json()) == listed


def test_settings_as_people_type_them():
    text = resolve({"text": {"parts_of_speech": "名詞、動詞", "form": "normalised"}}).text
    assert (text.parts_of_speech, text.form) == (("名詞", "動詞"), "normalized")
    with pytest.raises(KotovecError, match="only for Japanese"):
        resolve({"preset": "en", "text": {"parts_of_speech": ["noun"]}})
