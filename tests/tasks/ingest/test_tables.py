import csv
import io
import json
from datetime import UTC, date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ingesting import dropped, jsonl, read, select, texts, write

from kotovec.tasks.ingest.dates import find_order, parse_date

HEADER = ["ID", "タイトル", "日付", "カテゴリ", "本文"]
ROWS = [
    [1, "新しい駅", "2024年1月5日", "交通", "町に新しい駅ができた。"],
    [2, "秋の果物", "2024/2/7", "食", 'すだち, かぼす; "ゆず"が並んだ。\n香りがよい。'],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
DAYS = [datetime(2024, 1, 5, tzinfo=UTC), datetime(2024, 2, 7, tzinfo=UTC)]
EXPECTED = [(f"a:{r[0]}", r[1], day, r[3], r[4]) for r, day in zip(ROWS, DAYS, strict=True)]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def parquet():
    buffer = io.BytesIO()
    days = pa.array(DAYS, pa.timestamp("ns", "Asia/Tokyo"))
    pq.write_table(pa.Table.from_pylist(RECORDS).set_column(2, "日付", days), buffer)
    return buffer.getvalue()


SAVED = {
    "cp932.csv": delimited().encode("cp932"),
    "euc.csv": delimited(delimiter=";").encode("euc_jp"),
    "bom.csv": delimited([["記事一覧"], [], HEADER, [""] * 5, *ROWS]).encode("utf-8-sig"),
    "excel.txt": delimited(delimiter="\t").encode("utf-16"),
    "pandas.csv": delimited([HEADER, *([float(row[0]), *row[1:]] for row in ROWS)]),
    "wide.csv": delimited([HEADER, *([chr(ord("０") + int(row[0])), *row[1:]] for row in ROWS)]),
    "lines.jsonl": jsonl(*RECORDS),
    "python.json": "\n".join(map(repr, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "items": RECORDS}),
    "pandas.json": json.dumps({n: dict(enumerate(r[n] for r in RECORDS)) for n in HEADER}),
    "book.xlsx": workbook(
        [["メモ"], ["先月の分。"]],
        [["一覧"], HEADER, [*ROWS[0][:2], date(2024, 1, 5), *ROWS[0][3:]], ROWS[1]],
    ),
    "table.parquet": parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_a_table_gives_the_same_documents(workspace, tmp_path, name):
    assert not read(workspace, write(tmp_path / name, SAVED[name]), source="a").failures
    listing = "select id, title, published_at, label, text from documents order by id"
    assert select(workspace, listing) == EXPECTED


def test_an_object_that_wraps_megabytes_of_records_is_read_whole(workspace, tmp_path):
    records = [{"text": f"{n} " + "word " * 20_000} for n in range(55)]
    read(workspace, write(tmp_path / "a.json", json.dumps({"items": records})))
    assert select(workspace, "select count(*) from documents") == [55]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "甲"}\n\n{"text": \n{"text": "乙"}\n'),
        ("a.jsonl", '{"text": "甲"}\n\n{"text": "\\ud800"}\n{"text": "乙"}\n'),
        ("a.jsonl", '{"text": "甲"}\n\n' + "[" * 100_000 + '\n{"text": "乙"}\n'),
        ("a.json", '[\n{"text": "甲"},\n[1],\n{"text": "乙"}]'),
        ("a.csv", 'id,text\n1,甲\n2,"never closed\n3,"乙"\n'),
        ("a.csv", "id,text\n1,甲\n2,one,too many\n3,乙\n"),
        ("a.csv", "id,text\n1,甲\n2,".encode() + b"\xff\n" + "3,乙\n".encode()),
    ],
    ids=range(7),
)
def test_a_bad_record_is_dropped_with_its_line(workspace, tmp_path, name, content):
    read(workspace, write(tmp_path / name, content), encoding="utf-8")
    assert texts(workspace) == sorted("甲乙")
    ((_, detail),) = dropped(workspace)
    assert detail.startswith("line 3: ")


def test_an_ambiguous_table_lists_its_columns_and_takes_an_option(workspace, tmp_path):
    path = write(tmp_path / "a.csv", "甲,乙\n朝の話,夜の話\n")
    assert "'甲', '乙': name one or more with --text-column" in read(workspace, path).failures[0]
    assert "no column '丙'" in read(workspace, path, text_columns="丙").failures[0]
    read(workspace, path, text_columns="乙", title_column="甲")
    assert select(workspace, "select title, text from documents") == [("朝の話", "夜の話")]


def test_a_table_without_a_header_is_read_by_position(workspace, tmp_path):
    read(workspace, write(tmp_path / "a.csv", "x,朝の話\ny,夜の話\n"), text_columns="2")
    assert texts(workspace) == ["夜の話", "朝の話"]


def test_questions_and_answers_each_become_a_document(workspace, tmp_path):
    lines = "{'question': 'Is it loud?', 'answer': \"It isn't.\", 'unixTime': 1403852400}\n" * 2
    read(workspace, write(tmp_path / "qa.json", lines))
    found = select(workspace, "select label, text, year(published_at) from documents order by all")
    assert found == [("answer", "It isn't.", 2014)] * 2 + [("question", "Is it loud?", 2014)] * 2


def test_ambiguous_dates_need_an_order(workspace, tmp_path):
    path = write(tmp_path / "a.csv", "date,text\n01/02/2024,朝の話\n")
    assert "--date-order" in read(workspace, path).failures[0]
    read(workspace, path, date_order="dmy")
    assert select(workspace, "select month(published_at) from documents") == [2]


def test_other_dates_settle_the_order():
    assert find_order(["01/02/2024", "25/02/2024"], "en") == "dmy"
    assert find_order(["01/02/2024", "02/25/2024"], "ja") == "mdy"
    assert find_order(["24/01/05"], "ja") == "ymd"


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("令和６年１月５日(金)", "2024-01-05 00:00"),
        ("2024年1月5日 午後3時4分", "2024-01-05 06:04"),
        ("2024/1/5 10:00", "2024-01-05 01:00"),
        ("Fri, 05 Jan 2024 10:00:00 GMT", "2024-01-05 10:00"),
        ("5 Jan 2024 10:00 EST", "2024-01-05 15:00"),
        ("5 Jan 2024 10:00 +0100", "2024-01-05 09:00"),
        ("Jan 5, 2024", "2024-01-05 00:00"),
        ("20240105", "2024-01-05 00:00"),
        ("45296", "2024-01-05 00:00"),
        ("1704412800000", "2024-01-05 00:00"),
        ("1月5日", None),
        ("12", None),
    ],
)
def test_date_spellings(text, utc):
    assert parse_date(text, "ja") == (utc and datetime.fromisoformat(utc + "Z"))


@given(st.text("0123456789/-.: 年月日時T+ZJan", max_size=30))
def test_any_text_is_a_date_in_utc_or_none(text):
    moment = parse_date(text, "ja")
    assert moment is None or moment.tzinfo is UTC


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    "header", ["文書番号,問い合わせ内容", "受付Ｎｏ．,メール本文", "チケットID,ご相談内容"]
)
def test_japanese_headers_make_an_edited_row_a_revision(workspace, tmp_path, name, header):
    for text in ("朝の話", "真昼の話"):
        read(workspace, write(tmp_path / name, f"{header}\n7,{text}\n8,夜の話\n"), source="a")
    found = select(workspace, "select id, text from documents order by id")
    assert found == [("a:7", "真昼の話"), ("a:8", "夜の話")]


@pytest.mark.parametrize(
    ("column", "second"),
    [
        ("電話番号", 2),
        ("郵便番号", 2),
        ("顧客番号", 2),
        ("顧客ID", 2),
        ("番号", 2),
        ("文書番号", 1),
    ],
)
def test_a_number_that_is_not_the_rows_own_replaces_nothing(workspace, tmp_path, column, second):
    for month in "45":
        rows = f"{column},相談内容\n1,{month}月の朝\n{second},{month}月の夜\n"
        read(workspace, write(tmp_path / f"{month}.csv", rows), source="a")
    assert len(texts(workspace)) == 4


def test_a_cell_that_ends_like_a_header_is_still_data(workspace, tmp_path):
    read(workspace, write(tmp_path / "a.csv", "感想\n朝の話\n良い内容\n"))
    assert texts(workspace) == ["朝の話", "良い内容"]


def test_a_mistyped_column_gets_the_nearest_name(workspace, tmp_path):
    path = write(tmp_path / "a.csv", "Question,Answer\n朝の話,夜の話\n")
    assert "Did you mean 'Answer'?" in read(workspace, path, text_columns="anwser").failures[0]
