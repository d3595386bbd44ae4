import random
from dataclasses import replace

import pytest
from toy_language import TOPICS, add, article, articles, learn, open_workspace, topic_words

from kotovec.storage.records import Document
from kotovec.tasks.train.training import train
from kotovec.word2vec.update import settling

RECKLESS = {"train": {"learning_rate": 0.05}, "update": {"replay": 0}}


@pytest.fixture
def unsettled(monkeypatch):
    """Without this and RECKLESS, `crossed` text does too little harm to be rejected."""
    monkeypatch.setattr(settling, "HALVING_USES", 1e12)


def shuffled(documents):
    words = [word.strip(".") for document in documents for word in document.text.split()]
    random.Random(0).shuffle(words)
    lines = [" ".join(words[start : start + 9]) + "." for start in range(0, len(words), 9)]
    return [replace(documents[0], text="\n".join(lines[start::20])) for start in range(20)]


def crossed(documents):
    """Orderly text in which half of each topic's words have gone over to the next topic."""
    swaps = {
        word: other
        for topic, following in zip(TOPICS, TOPICS[1:] + TOPICS[:1], strict=True)
        for word, other in zip(topic_words(topic)[::2], topic_words(following)[::2], strict=True)
    }
    return [
        replace(d, text=" ".join(swaps.get(w, w) for w in d.text.replace(".", " .").split(" ")))
        for d in documents
    ]


def test_word_salad_is_rejected_and_does_not_block_later_updates(trained):
    add(trained, articles(1, 3, extra="honest"), "paper")
    bad = add(trained, shuffled(articles(2, 60)), "salad")
    outcome = train(trained)
    assert outcome.rejected
    assert "source salad" in outcome.message
    assert trained.registry.champion() == "v0001"
    assert trained.registry.manifest("v0002").rejections
    assert "source salad" in (trained.registry.folder("v0002") / "report.md").read_text()
    assert list(trained.registry.quarantined()) == [bad]

    assert not train(trained).rejected
    model = trained.registry.load()
    assert (model.manifest.version, model.manifest.parent) == ("v0003", "v0001")
    assert "honest" in model


@pytest.mark.usefixtures("unsettled")
def test_harmful_text_is_traced_to_its_source(trained):
    add(trained, articles(1, 20), "paper")
    add(trained, crossed(articles(2, 300)), "liar")
    outcome = train(open_workspace(trained.root, **RECKLESS))
    assert "held-out old text" in outcome.message
    assert "source liar" in outcome.message
    assert trained.registry.champion() == "v0001"


def test_slow_decay_is_caught_against_the_anchor(trained):
    workspace = open_workspace(trained.root, update={"replay": 0}, retention={"versions": 1})
    for day in range(40):
        add(workspace, crossed(articles(day, 8)))
        if (outcome := train(workspace)).rejected:
            break
    assert workspace.registry.champion() > "v0002"
    assert "v0001" in outcome.message
    assert "train --full" in outcome.message
    assert workspace.registry.quarantined() == {}


@pytest.mark.usefixtures("unsettled")
def test_the_users_evaluation_files_are_scored_and_guarded(trained):
    fruits, clouds = topic_words("fruit"), topic_words("cloud")
    pairs = [
        f"{a}\t{b}\t{int(b in fruits)}" for a in fruits[::2] for b in fruits[1::2] + clouds[1::2]
    ]
    (trained.root / "pairs.tsv").write_text("\n".join(pairs))
    lenient = {"max_accuracy_loss": 1, "min_neighbours_kept": 0}
    settings = {
        **RECKLESS,
        "train": {**RECKLESS["train"], "evaluation_files": ["pairs.tsv"]},
        "gate": lenient,
    }
    workspace = open_workspace(trained.root, **settings)
    assert learn(workspace, articles(1, 5)).manifest.metrics["pairs/score"] > 0.7
    add(workspace, crossed(articles(2, 200)))
    assert "rejected: pairs/score" in train(workspace).message


def test_a_rejected_version_can_be_promoted_by_hand(trained):
    add(trained, shuffled(articles(2, 60)))
    train(trained)
    trained.registry.promote("v0002")
    assert trained.registry.quarantined() == {}
    assert learn(trained, [article(1)]).manifest.anchor == "v0002"


def test_salad_is_found_in_many_small_batches(trained):
    batches = [add(trained, [document]) for document in shuffled(articles(2, 60))]
    assert "in no order" in train(trained).message
    assert list(trained.registry.quarantined()) == batches


def test_a_flood_of_one_phrase_is_rejected(trained):
    flood = [Document("\n".join(f"Win {n} coins at the fruita casino today." for n in range(900)))]
    add(trained, flood, "spam")
    assert "same phrases" in train(trained).message
    assert trained.registry.champion() == "v0001"
