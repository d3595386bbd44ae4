import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled import SETTINGS, texts_and_labels
from sklearn.linear_model import LogisticRegression

from kotovec.config.documents import DocumentSettings
from kotovec.documents import classification
from kotovec.documents.buckets import Buckets
from kotovec.documents.classification import Method, Scores, assess, check_labels, split
from kotovec.documents.logistic import DealtRegression
from kotovec.documents.tokens import documents_of
from kotovec.errors import KotovecError


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=60), st.integers(0, 9))
def test_a_split_is_stratified_and_loses_nothing(names, seed):
    labels = np.array(names)
    train, test = split(labels, seed)
    assert sorted([*train, *test]) == list(range(len(labels)))
    assert set(labels[train]) == set(names)
    for name in set(names):
        assert abs((labels[test] == name).sum() - 0.3 * names.count(name)) <= 0.5


def test_the_seed_decides_the_split():
    first, again, other = (split(np.arange(100) % 2, seed)[1].tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_scores_of_a_worked_example():
    scores = Scores.of(np.array(list("aaab")), np.array(list("abbb")), ["a", "b"])
    assert (scores.accuracy, scores.confusion) == (0.5, [[1, 2], [0, 1]])
    assert scores.labels[0] == pytest.approx(
        {"label": "a", "precision": 1, "recall": 1 / 3, "f1": 0.5, "documents": 3}
    )


@pytest.mark.parametrize("classifier", ["logistic", "forest"])
def test_the_encoder_never_sees_the_test_part(classifier, model, monkeypatch):
    texts, labels = texts_and_labels()
    seen, fit_encoder = [], classification.fit_encoder

    def watched(name, model, documents, settings):
        seen.extend(documents.keys)
        return fit_encoder(name, model, documents, settings)

    monkeypatch.setattr(classification, "fit_encoder", watched)
    documents = documents_of(texts, model.manifest.tokenizer)
    result = assess(Method(model, "tfidf", classifier, SETTINGS), documents, labels)
    assert seen == split(labels, SETTINGS.seed)[0].tolist()
    assert (result.train, result.test) == (42, 18)
    assert result.scores.accuracy == result.baseline.accuracy == 1


def test_buckets_find_a_single_telling_word_that_a_mean_loses(model):
    texts, _ = texts_and_labels(2400)
    texts = [" ".join(texts[n::400]).replace("fruita", "") for n in range(400)]
    labels = np.arange(400) // 6 % 2
    texts = [text + " fruita" * label for text, label in zip(texts, labels, strict=True)]
    documents, settings = documents_of(texts, model.manifest.tokenizer), {"dim": 2048}
    methods = (
        Method(model, name, "logistic", SETTINGS.model_copy(update=settings))
        for name in ("mean", "buckets")
    )
    mean, buckets = (assess(method, documents, labels).scores.accuracy for method in methods)
    assert buckets > 0.95 > mean


def test_regression_on_the_factors_of_buckets_is_scikit_learns_on_their_matrix(model):
    texts, labels = texts_and_labels(60)
    documents = documents_of(["", *texts[1:]], model.manifest.tokenizer)
    dealt = Buckets(model, 256).deal(documents)
    ours = DealtRegression(C=2, max_iter=1000).fit(dealt, labels).predict_proba(dealt)
    theirs = LogisticRegression(C=2).fit(dealt.toarray(), labels).predict_proba(dealt.toarray())
    assert ours == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize("classifier", ["logistic", "forest"])
def test_buckets_learn_from_words_that_the_model_lacks(classifier, model):
    labels = np.array(["zorp", "quux"] * 10)
    documents = documents_of([f"fruita {label}" for label in labels], None)
    labeller = Method(model, "buckets", classifier, DocumentSettings()).fit(documents, labels)
    answers = labeller.label(documents_of(["fruita quux", "fruita zorp", "blank"], None))
    assert [label for label, _ in answers] == ["quux", "zorp", None]


@pytest.mark.parametrize("labels", ["aaaa", "aaab", "aabbcdefg"])
def test_labels_that_cannot_be_learned_are_refused(labels):
    with pytest.raises(KotovecError, match="two labels or more"):
        check_labels(np.array(list(labels)))
