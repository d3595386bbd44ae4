"""Finds which column of a table holds what."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, product

from kotovec.config.ingest import DateOrder, IngestSettings
from kotovec.tasks.ingest.problems import SkippedError

Row = Mapping[str, object]

TEXT_NAMES = """text body content contents article articlebody maintext fulltext bodytext reviewtext
    reviewbody 本文 記事本文 テキスト 内容 文章 正文 文本 內容"""
# These hold the text only in a table that has none of the above.
LESSER_TEXT_NAMES = """sentence review comment message description abstract summary tweet document
    paragraph passage 記事 文 レビュー コメント 口コミ 説明 概要 评论 句子"""
TEXT_ENDING, LESSER_TEXT_ENDING = "本文", "内容"
QUESTIONS_AND_ANSWERS = (
    ("question", "answer"),
    ("質問", "回答"),
    ("質問内容", "回答内容"),
    ("问题", "回答"),
)
# Only what a row itself can be. A 顧客番号 or 電話番号 may be unique in one file, yet come back in
# the next with another text, which would replace the first.
RECORD_KINDS = """文書 ドキュメント 問い合わせ お問い合わせ 問合せ お問合せ 問合わせ お問合わせ 問合
    受付 チケット レビュー 口コミ コメント 投稿 メッセージ 報告 報告書 日報 議事録 資料 faq
    記事 管理"""
RECORD_IDS = list(map("".join, product(RECORD_KINDS.split(), ("id", "番号", "no", "no."))))
# The first name that a table has wins.
USUAL_NAMES = {
    "id": "id docid documentid articleid uuid guid 記事id 文書id 管理番号 编号",
    "title": """title headline subject heading タイトル 記事タイトル 見出し 題名 件名 表題 标题
        標題""",
    "date": """publishedat published publisheddate publishdate datepublished pubdate date datetime
        createdat created postedat timestamp unixtime unixreviewtime time 公開日時 公開日 日付 日時
        投稿日時 投稿日 掲載日 配信日時 配信日 作成日時 作成日 年月日 发布时间 日期 时间""",
    "url": "url link uri permalink 記事url リンク 链接 网址",
    "label": """label category class genre topic ラベル カテゴリ カテゴリー 分類 ジャンル 标签 分类
        类别""",
}
ALL_TEXT_NAMES = {*TEXT_NAMES.split(), *LESSER_TEXT_NAMES.split(), *chain(*QUESTIONS_AND_ANSWERS)}
ALL_NAMES = ALL_TEXT_NAMES.union(RECORD_IDS, *map(str.split, USUAL_NAMES.values()))


@dataclass(frozen=True)
class Columns:
    texts: tuple[str, ...]
    others: Mapping[str, str]
    """The column of each role in `USUAL_NAMES` that has one."""
    date_order: DateOrder | None = None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.texts, *self.others.values()]))


def find_columns(
    names: Iterable[str], options: IngestSettings, sample: Sequence[Row] = ()
) -> Columns:
    names = list(names)
    texts = tuple(_named(names, name) for name in options.text_columns) or _usual_texts(names)
    others = {}
    for role, usual in USUAL_NAMES.items():
        chosen = getattr(options, f"{role}_column")
        found = [_named(names, chosen)] if chosen else _among(names, usual.split())
        if role == "id" and not found:
            found = [name for name in _among(names, RECORD_IDS) if _never_repeats(name, sample)]
        if found:
            others[role] = found[0]
    return Columns(texts, others, options.date_order)


def header_score(cells: Iterable[str], options: IngestSettings, *, texts_only: bool = False) -> int:
    """How many of `cells` are the names of columns that we look for."""
    known = ALL_TEXT_NAMES if texts_only else ALL_NAMES
    chosen = set(map(_plain, options.text_columns))
    names = {_plain(cell) for cell in cells if len(cell) < 100}
    found = names & known | {name for name in names & chosen if not name.isdigit()}
    # A cell of data can end so too, so an ending alone does not mark a row as the header.
    if (found or texts_only) and not found & ALL_TEXT_NAMES:
        found.update(_ending(names, TEXT_ENDING, LESSER_TEXT_ENDING)[:1])
    return len(found)


def _never_repeats(name: str, sample: Sequence[Row]) -> bool:
    values = [str(value) for row in sample if (value := row.get(name)) not in (None, "")]
    return len(set(values)) == len(values)


def _usual_texts(names: list[str]) -> tuple[str, ...]:
    found = _among(names, TEXT_NAMES.split())
    for pair in QUESTIONS_AND_ANSWERS:
        if not found and len(both := _among(names, pair)) == len(pair):
            return tuple(both)
    lesser = _among(names, LESSER_TEXT_NAMES.split()) + _ending(names, LESSER_TEXT_ENDING)
    found = found or _ending(names, TEXT_ENDING) or lesser or names
    if len(found) != 1:
        raise SkippedError(
            f"cannot tell which column holds the text. {_listed(names)}: "
            "name one or more with --text-column"
        )
    return (found[0],)


def _named(names: list[str], wanted: str) -> str:
    found = [wanted] if wanted in names else _among(names, [_plain(wanted)])
    if not found:
        by_plain = {_plain(name): name for name in names}
        near = get_close_matches(_plain(wanted), by_plain, n=1)
        guess = f"Did you mean {by_plain[near[0]][:40]!r}? " if near else ""
        raise SkippedError(f"it has no column {wanted!r}. {guess}{_listed(names)}")
    return found[0]


def _among(names: list[str], wanted: Iterable[str]) -> list[str]:
    plain = [(_plain(name), name) for name in names]
    return [name for usual in wanted for simple, name in plain if simple == usual]


def _ending(names: Iterable[str], *endings: str) -> list[str]:
    return [name for name in names if _plain(name).endswith(endings)]


def _plain(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name)).casefold()


def _listed(names: list[str]) -> str:
    return "Its columns are " + ", ".join(repr(name[:40]) for name in names[:50])
