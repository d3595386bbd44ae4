import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from kotovec.errors import KotovecError
from kotovec.model.evaluation.ranks import spearman
from kotovec.model.evaluation.scores import evaluate_files
from kotovec.model.evaluation.sets import Pairs, read_set
from kotovec.model.manifest import VersionManifest
from kotovec.model.model import Model
from kotovec.model.vocabulary import Vocabulary

VECTORS = {"男": [1, 0, 0], "女": [0, 1, 0], "王": [1, 0, 2], "妃": [0, 1, 2], "石": [-1, -1, -1]}


@pytest.fixture
def model():
    vectors = np.array(list(VECTORS.values()), np.float32)
    vocabulary = Vocabulary.of(list(VECTORS))
    return Model(vocabulary, np.ones(5, int), vectors, vectors, vectors[:1], VersionManifest())


@pytest.fixture
def file_of(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "set.csv").write_bytes(text.encode(encoding))
        return tmp_path / "set.csv"

    return write


def test_a_pair_that_cannot_be_scored_counts_as_zero(model, file_of):
    [score] = evaluate_files(model, [file_of("王,妃,9\n男,王,7\n男,鯨,5\n男,石,1\n王,王様,10")])
    assert (score.name, score.items, score.coverage, score.estimated) == ("set/score", 5, 0.6, 0.2)
    assert score.score == pytest.approx(1)


def test_the_interval_narrows_with_more_pairs(model, file_of):
    lines = "王,妃,3\n男,王,7\n男,女,5\n男,石,1\n"
    [few], [many] = (evaluate_files(model, [file_of(lines * n)]) for n in (3, 100))
    assert few.low < many.low < many.score < many.high < few.high


def test_analogies_leave_out_their_own_words_and_count_unknown_ones_as_wrong(model, file_of):
    text = ": family\n男 女 王 妃\n女 男 妃 王\n男 女 王 石\n男 女 鯨 妃\n"
    [score] = evaluate_files(model, [file_of(text)])
    assert (score.measure, score.score, score.coverage) == ("accuracy", 0.5, 0.75)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# A comment\n学校\t先生\t1.5\n電車\tバス\t2\n", "utf-8"),
        ("学校  先生 1.5\n\n電車 バス  2", "utf-8-sig"),
        ('Ratings;;\r\n;;\r\nWord 1;Word 2;Score\r\n"学校";先生;1,5\r\n電車;バス;2;\r\n', "cp932"),
        ("score,word2,word1\n1.5,先生,学校\n2,バス,電車\n", "utf-8"),
        ("学校\u3000先生\u30001.5\n電車\xa0バス 2\n", "utf-8"),
        ("id,word1,word2,POS,score,n\np1,学校,先生,1,1.5,9\np2,電車,バス,1,2,9\n", "utf-16"),
    ],
)
def test_pairs_are_read_however_they_were_saved(file_of, text, encoding):
    expected = Pairs([("学校", "先生"), ("電車", "バス")], {"score": [1.5, 2]})
    assert read_set(file_of(text, encoding)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "neither word pairs"),
        ("a,b,1\nc,d,high\ne,f,2", "line 2: 'high' is not a rating"),
        ("a,b,1\nc,d\ne,f,2", "line 2, has 2 fields"),
        ("a,b,1\nc,d,2\n,,3", "line 3, has an empty field"),
        ("id,word1,score\np1,a,1", "exactly two word columns"),
        ("a,b,1,2\nc,d,3,4", "Name them word1, word2 and score"),
        ("a b c d\na b c d e\na b c d", "line 2, has 5 fields"),
    ],
)
def test_a_bad_file_is_explained(file_of, text, message):
    with pytest.raises(KotovecError, match=message):
        read_set(file_of(text))


def test_analogies_may_end_with_numbers(file_of):
    assert len(read_set(file_of("a b c d\ne f g h\none 1 two 2")).questions) == 3


@pytest.mark.filterwarnings("ignore:An input array is constant")
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2))
def test_spearman_agrees_with_scipy_on_ties(pairs):
    a, b = np.array(pairs, float).T
    assert spearman(a, b) == pytest.approx(np.nan_to_num(spearmanr(a, b).statistic))
