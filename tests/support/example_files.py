"""The files that the manual's examples name. Their text is model-written, like the demo's."""

import csv
import json
from random import Random

from operating import english

_SUBJECTS = {
    "金融": ["新NISA", "投資信託", "定期預金", "住宅ローン"],
    "果物": ["すだち", "かぼす", "林檎", "蜜柑"],
    "機器": ["冷蔵庫", "洗濯機", "テレビ", "スマートフォン"],
}
_PATTERNS = {
    "金融": [
        "{}の口座を銀行で開いた。",
        "{}の手数料は{}より安い。",
        "窓口で{}と{}の説明を受けた。",
    ],
    "果物": ["{}の果汁は香りがよい。", "農園で{}と{}を収穫した。", "{}は{}より酸味が強い。"],
    "機器": [
        "{}の電源が入らない。",
        "売り場で{}と{}の性能を比べた。",
        "{}は{}より消費電力が少ない。",
    ],
}


def labelled_texts(seed, count=60):
    """Pairs of a text and its label."""
    chance = Random(seed)
    for number in range(count):
        label = list(_SUBJECTS)[number % len(_SUBJECTS)]
        sentences = (
            f"{chance.randint(1, 12)}月{chance.randint(1, 28)}日、"
            + pattern.format(*chance.sample(_SUBJECTS[label], 2))
            for pattern in chance.choices(_PATTERNS[label], k=4)
        )
        yield "".join(sentences), label


def write_example_files(folder, model):
    """`model` is the champion of `folder`/workspace."""
    _table(folder / "documents.csv", ["本文", "分類"], labelled_texts(1), "cp932")
    _table(folder / "reviews.csv", ["text", "label"], labelled_texts(2))
    _table(folder / "inbox.csv", ["text"], ([text] for text, _ in labelled_texts(3, 9)))
    _table(folder / "workspace/exports/survey.csv", ["感想", "部署"], labelled_texts(4))
    for number, (text, _) in enumerate(labelled_texts(5)):
        _text(folder / f"our-documents/{number}.txt", text)
    _text(folder / "workspace/words.txt", "新NISA")
    _text(folder / "block.txt", "こと, もの")
    questions = (
        {"question": f"Does it fit? {english(n, 2)}", "answer": f"Yes, it does. {english(-n, 2)}"}
        for n in range(1, 61)
    )
    _text(folder / "questions.jsonl", *map(json.dumps, questions))

    pairs = [("犬", "猫", 5), ("京都", "大阪", 4), ("猫", "ピアノ", 1), ("林檎", "東京", 0)]
    _table(folder / "jwsan-1400.csv", ["word1", "word2", "similarity"], pairs)
    _text(folder / "questions-words.txt", ": produce", "林檎 青森県 葡萄 山梨県")
    _vectors(folder / "chive-1.3-mc90/chive-1.3-mc90.txt", model, binary=False)
    _vectors(folder / "GoogleNews-vectors-negative300.bin.gz", model, binary=True)


def _text(path, *lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _table(path, header, rows, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([header, *rows])


def _vectors(path, model, binary):
    path.parent.mkdir(exist_ok=True)
    model.to_gensim().save_word2vec_format(str(path), binary=binary)
