"""Stores a tiny workspace in today's format, and its answers: python tests/formats/make.py FOLDER

Run it once for each new format number. A released format's folder is never made again.
"""

import gzip
import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from kotovec.demo.japanese import japanese_sample
from kotovec.demo.news_site import serve_news

SETTINGS = """\
corpora: [{path: encyclopaedia.jsonl.gz}]
text: {user_dictionary: words.txt}
train: {dim: 16, threads: 1}
documents: {dim: 16, threads: 1, min_count: 8}
crawl: {delay: 0}
"""
# What a workspace makes again by itself. Some of it holds absolute paths.
LEFT_OUT = shutil.ignore_patterns("cache", "*catalog*", "checkpoints", "locks", "prefect")
QUESTIONS = [
    ["similar", "猫", "--topn", "3"],
    ["similar", "生成ai", "--topn", "3", "--model", "candidate"],
    ["similarity", "りんご", "青森の果物"],
    ["predict", "京都", "--topn", "3"],
    ["docs", "compare", "畑で野菜を育てる。", "楽器の演奏を聴く。", "--encoder", "dbow"],
    ["docs", "similar", "甘い林檎の収穫", "--topn", "2", "--encoder", "mean"],
    ["models"],
    ["sql", "select source, sum(length(text))::int size from documents group by 1 order by 1"],
    ["sql", "select count(*) n, sum(octet_length(body))::int size from pages"],
    ["sql", "select count(*) n from paragraphs"],
    ["sql", "select count(*) n, sum(len(tokens))::int tokens from sentences"],
    ["sql", "select text, tokens from sentences where '生成AI' in tokens order by text limit 1"],
    ["sql", "select stage, reason, count(*) n from dropped group by all order by all"],
]


def kotovec(root, *arguments):
    command = [sys.executable, "-m", "kotovec", "--workspace", root, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def write_encyclopaedia(sample, scratch, target):
    """With addresses, since a record that has none is given its file's absolute path."""
    kotovec(scratch, "ingest", sample.encyclopaedia)
    query = """select title as id, 'https://wiki.example/' || title as url, title, text
               from documents order by 1"""
    rows = json.loads(kotovec(scratch, "sql", query, "--json"))
    with gzip.open(target, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def build(root, scratch):
    root.mkdir()
    (root / "kotovec.yaml").write_text(SETTINGS)
    (root / "words.txt").write_text("生成AI\n", encoding="utf-8")
    sample = japanese_sample(scratch / "sample")
    write_encyclopaedia(sample, scratch / "draft", root / "encyclopaedia.jsonl.gz")
    kotovec(root, "ingest")
    kotovec(root, "forget", "encyclopaedia:ピアノ")
    kotovec(root, "train")
    kotovec(root, "docs", "train", "--encoder", "dbow")
    with serve_news(sample) as site:
        site.publish(sample.days[1], datetime(2024, 7, 15, tzinfo=UTC))
        kotovec(root, "crawl", site.url, "--source", "news")
    kotovec(root, "train")
    kotovec(root, "models", "promote", "v0002", "--alias", "candidate")
    kotovec(root, "models", "rollback")


def main(folder):
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "workspace")
        build(root, Path(scratch))
        shutil.copytree(root, folder / "workspace", ignore=LEFT_OUT)
        answers = [
            {"command": question, "answer": json.loads(kotovec(root, *question, "--json"))}
            for question in QUESTIONS
        ]
    text = json.dumps(answers, ensure_ascii=False, indent=1)
    (folder / "answers.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
