import pytest
from toy_language import learn, open_workspace

import kotovec
from kotovec.storage.records import Document
from kotovec.tasks.sentences.build import build_sentences
from kotovec.tasks.train.training import train


def workspace_in(language, root, **sections):
    return open_workspace(
        root, preset=language, train={"min_count": 2}, gate={"max_accuracy_loss": 1}, **sections
    )


def text(pattern, **times):
    words = [word for word, count in times.items() for _ in range(count)]
    return [Document("\n".join(pattern.format(word, n) for n, word in enumerate(words)))]


def test_spellings_are_ranked_by_use_over_all_updates(tmp_path):
    workspace = workspace_in("ja", tmp_path)
    model = learn(workspace, text("{}を{}個買ったので料理した。", すだち=20, スダチ=5, 酢橘=1))
    assert model.spellings("酢橘") == ["すだち", "スダチ", "酢橘"]
    assert [model.spelling(word) for word in ("買う", "為る")] == ["買う", "する"]
    model = learn(workspace, text("{}は{}円です。", スダチ=10))
    assert model.spelling("酢橘") == "すだち"
    model = learn(workspace, text("{}が{}箱届く。", スダチ=10))
    assert model.spelling("すだち") == "スダチ"
    kotovec.export(model, tmp_path / "synonyms", "synonyms", threshold=1)
    assert "スダチ, すだち, 酢橘 => スダチ, すだち, 酢橘\n" in (tmp_path / "synonyms").read_text()


@pytest.mark.parametrize(
    ("language", "pattern", "written", "token"),
    [("en", "Then {} flew {} times.", "NASA", "nasa"), ("zh", "我们{}了{}年。", "學習", "学习")],
)
def test_case_and_script_are_spellings_too(tmp_path, language, pattern, written, token):
    model = learn(workspace_in(language, tmp_path), text(pattern, **{written: 9, token: 2}))
    assert model.spellings(token) == [written, token]
    assert model.spellings("then") == ["then"]


@pytest.mark.parametrize(
    ("language", "pattern", "written", "token"),
    [
        ("ja", "{}を{}台買った。", "KP-3000", "kp3000"),
        ("en", "A {} rang {} times.", "Blue Note", "blue_note"),
    ],
)
def test_a_compound_is_spelled_as_written_and_gives_way_to_a_user_word(
    tmp_path, language, pattern, written, token
):
    workspace = workspace_in(language, tmp_path)
    others = {f"{a}{b}x": 2 for a in "abcdefghij" for b in "abcdefghij"}
    learn(workspace, text(pattern, **others))
    fresh = {f"{word}y": 1 for word in others}
    model = learn(workspace, text(pattern, **fresh, **{written: 12}))
    assert model.spelling(token) == written

    (tmp_path / "words.txt").write_text(written)
    workspace = workspace_in(language, tmp_path, text={"user_dictionary": "words.txt"})
    build_sentences(workspace)
    later = workspace.registry.load(train(workspace).version)
    assert len(later) == len(model)
    assert later.counts[later.find(written)] == 12
