from dataclasses import replace

import numpy as np
import pytest
from toy_language import TOPICS, add, article, articles, count, learn, open_workspace, topic_of

from kotovec.errors import KotovecError
from kotovec.model.arrays import unit
from kotovec.storage.views import run_query
from kotovec.tasks.sentences.build import build_sentences
from kotovec.tasks.train import fitting
from kotovec.tasks.train.lesson import prepare
from kotovec.tasks.train.plan import make_plan
from kotovec.tasks.train.training import train


def true_counts(workspace):
    sql = (
        "select word, count(*) as uses from (select unnest(tokens) word from sentences) group by 1"
    )
    return {row["word"]: row["uses"] for row in run_query(workspace, sql)}


def cosine(first, second, word):
    return float(unit(first.vector(word)) @ unit(second.vector(word)))


def test_an_update_learns_a_new_word_and_leaves_old_ones_in_place(trained):
    before = trained.registry.load()
    after = learn(trained, articles(1, 4, topic="fruit", extra="sudachi"))
    assert (after.manifest.version, after.manifest.parent) == ("v0002", "v0001")
    assert "sudachi" not in before
    assert topic_of(after, "sudachi") == "fruit"
    assert min(cosine(before, after, word) for word in before.words) > 0.97


def test_with_nothing_new_there_is_no_version(trained):
    add(trained, articles("base", 400), "wiki")
    outcome = train(trained)
    assert outcome.version is None
    assert "Nothing new" in outcome.message


def test_a_small_update_waits_for_more_text(trained):
    patient = open_workspace(trained.root, train={"min_new_tokens": 150})
    add(patient, [article(1)])
    assert "90 new tokens" in train(patient).message
    assert learn(patient, [article(2)]).manifest.metrics["new_tokens"] == 180


def test_a_slowly_rising_word_enters_with_its_earlier_sentences(trained):
    for day, topic in enumerate(["metal", "metal", "metal", "metal"]):
        assert "niobium" not in learn(trained, [article(day, topic, "niobium", sentences=1)])
    last = replace(article(9), text="unheard niobium nowhere.")
    model = learn(trained, [last])
    assert count(model, "niobium") == 5
    assert topic_of(model, "niobium") == "metal"


def test_counts_equal_those_of_the_newest_revisions(trained):
    learn(trained, [article(1, "river", key="a"), article(2, key="b")])
    add(trained, [article(3, "music", key="a")])
    model = learn(trained, [article(4, "sport", key="a")])
    assert {word: count(model, word) for word in model.words} == true_counts(trained)


def test_at_the_cap_stale_rare_words_leave_but_pinned_ones_stay(trained):
    rare = [article(1, extra=word, sentences=5) for word in ("stale", "pinned")]
    size = len(learn(trained, rare))
    capped = open_workspace(
        trained.root, train={"max_words": size}, update={"pinned_words": ["Pinned"]}
    )
    model = learn(capped, [article(2, extra="fresh", sentences=5)])
    assert len(model) == size
    assert [word in model for word in ("stale", "pinned", "fresh")] == [False, True, True]


def test_a_compound_is_found_over_several_updates_and_its_parts_stay(trained):
    for day in range(3):
        model = learn(trained, [article(day, "music", "blue note", sentences=4), article(day)])
    assert count(model, "blue_note") == count(model, "blue") == count(model, "note") == 12
    assert not model.lookup("Blue Note").estimated


def test_a_list_is_no_compound(trained):
    assert "salt_pepper" not in learn(trained, articles(1, 3, extra="salt, pepper")).words


def test_a_new_user_word_is_an_ordinary_update(trained):
    quiet = open_workspace(trained.root, update={"compound_min_count": 0})
    learn(quiet, articles(1, 2, topic="cloud", extra="sun dog"))
    (trained.root / "words.txt").write_text("sun dog\n")
    workspace = open_workspace(trained.root, text={"user_dictionary": "words.txt"})
    build_sentences(workspace)
    assert train(workspace).version == "v0003"
    (trained.root / "words.txt").unlink()
    model = trained.registry.load()
    assert model.manifest.kind == "update"
    assert model.counts[model.find("sun dog")] == 20


@pytest.mark.parametrize(
    "change",
    [{"train": {"dim": 16}}, {"train": {"whitening": 0.2}}, {"text": {"stop_words": ["fruita"]}}],
)
def test_other_settings_are_never_mixed_in(trained, change):
    changed = open_workspace(trained.root, **change)
    add(changed, [article(1)])
    with pytest.raises(KotovecError, match="train --full"):
        train(changed)
    assert topic_of(changed.registry.load(), "fruita") == "fruit"
    assert not train(changed, full=True).rejected
    assert topic_of(learn(changed, [article(2)]), "rivera") == "river"


def test_a_full_retrain_is_turned_to_the_champions_coordinates(trained):
    reseeded = open_workspace(trained.root, train={"seed": 7})
    train(reseeded, full=True)
    before, after = trained.registry.load("v0001"), trained.registry.load()
    assert after.manifest.version == "v0002"
    assert np.mean([cosine(before, after, word) for word in before.words]) > 0.75
    assert after.manifest.metrics["old_text_accuracy"] > 0.9  # So both matrices were turned.


def test_an_update_that_dwarfs_the_base_is_still_right(workspace):
    workspace = open_workspace(workspace.root)
    learn(workspace, articles(1, 5, topic="fruit"))
    model = learn(workspace, articles(2, 300))
    assert model.manifest.parent == "v0001"
    assert [topic_of(model, word) for word in ("fruita", "sporta")] == ["fruit", "sport"]


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([], "no text"),
        ([replace(article(1), text="Hi.")], "usable"),
        ([article(1, sentences=1)], "little"),
    ],
)
def test_too_little_text_is_refused(workspace, documents, cause):
    workspace = open_workspace(workspace.root)
    add(workspace, documents)
    with pytest.raises(KotovecError, match=cause):
        train(workspace)
    assert workspace.registry.versions() == []


def test_a_run_that_cannot_fit_in_memory_is_refused(trained, tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text("1000000\n")
    monkeypatch.setattr(fitting, "CONTAINER_LIMIT", tmp_path / "memory.max")
    with pytest.raises(KotovecError, match="GB of memory"):
        train(trained, full=True)


def test_of_an_entering_words_earlier_sentence_only_its_surroundings_are_trained(trained):
    far, near = " ".join(["rivera"] * 30), " ".join(["metala"] * 8)
    learn(trained, [replace(article(1), text=f"{far} {near} niobium {near} {far}.")])
    add(trained, [article(2, "fruit", "niobium", sentences=4)])
    with trained.lake.snapshot() as snapshot:
        lesson = prepare(trained, make_plan(trained, snapshot, full=False))
    words = lesson.lexicon.vocabulary.to_pylist()
    uses = dict(zip(words, lesson.corpus.new_uses(len(words)), strict=True))
    assert (uses["niobium"], uses["metala"], uses["rivera"]) == (5, 16, 0)


@pytest.mark.parametrize("strict", [{"min_count": 30}, {"max_words": 156}])
def test_words_that_looser_settings_admit_learn_from_their_earlier_sentences(workspace, strict):
    rare = [d for t in TOPICS for d in articles(t, 2, topic=t, extra=f"un{t}")]
    before = learn(open_workspace(workspace.root, train=strict), articles("base", 400) + rare)
    assert "unfruit" not in before
    model = learn(open_workspace(workspace.root), [article(1)])
    assert [topic_of(model, f"un{topic}") for topic in TOPICS] == TOPICS
