import json
import xml.etree.ElementTree as ET

import numpy as np
import operating
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from labelled import SMALL, labelled
from toy_language import SETTINGS, add
from typer.testing import CliRunner

from kotovec import DocumentVectorizer, KotovecError
from kotovec.cli.app import app
from kotovec.storage.records import Document
from kotovec.tasks.documents.mapping import COLOURS, OTHERS, draw_map, scatter


@pytest.fixture
def kotovec(trained):
    (trained.root / "kotovec.yaml").write_text(yaml.safe_dump({**SETTINGS, "documents": SMALL}))
    add(trained, labelled())

    def run(*words, as_json=True, **options):
        words = ["--workspace", trained.root, *words, *["--json"] * as_json]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False, **options)
        return json.loads(result.stdout) if as_json else result.stdout

    return run


def test_keywords_and_compare_take_raw_text(kotovec):
    [keyword] = kotovec("docs", "keywords", "-", "-n", 1, input="\ufeffFruita, Durian!".encode())
    assert keyword["word"] == "durian"
    same, other = (kotovec("docs", "compare", "Fruita fruitb.", t) for t in ("FRUITC", "riverc"))
    assert same["score"] > other["score"] + 0.3


def test_search_shows_the_newest_revision_and_keeps_to_a_source(trained, kotovec):
    old, new = labelled()[7].text, "metala musicb"
    [found] = kotovec("docs", "similar", old, "-n", 1)
    assert (found["id"], found["score"]) == ("news:7", pytest.approx(1))
    add(trained, [Document(new, "7")])
    assert kotovec("docs", "similar", old, "-n", 1)[0]["id"] != "news:7"
    assert kotovec("docs", "similar", new, "-n", 1)[0]["id"] == "news:7"
    assert {r["id"][:4] for r in kotovec("docs", "similar", new, "--source", "wiki")} == {"wiki"}


def test_embed_writes_every_document_as_python_encodes_it(trained, kotovec, tmp_path, monkeypatch):
    monkeypatch.setattr("kotovec.tasks.documents.shelf.DOCUMENTS_AT_ONCE", 25)
    left_out = [Document("fruita", "short"), Document(labelled()[0].text, "copy")]
    add(trained, [*left_out, Document("unheard of", "blank")])
    summary = kotovec("docs", "embed", tmp_path / "out.parquet", "--source", "news")
    assert (summary["documents"], summary["blank"], summary["dim"]) == (63, 1, 32)
    table = pq.read_table(tmp_path / "out.parquet")
    assert table.schema.metadata == {b"encoder": b"sif", b"version": b"v0001"}
    written = dict(zip(table["id"].to_pylist(), table["vector"].to_pylist(), strict=True))
    documents = labelled() + left_out
    expected = DocumentVectorizer(trained.root).fit_transform([d.text for d in documents])
    assert np.array([written[f"news:{d.key}"] for d in documents]) == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.filterwarnings("error::FutureWarning")
def test_classify_scores_beside_the_baseline(kotovec):
    result = kotovec("classify")
    assert (result["train"], result["test"], result["accuracy"]) == (42, 18, 1)
    assert result["confusion"] == result["baseline"]["confusion"] == (3 * np.eye(6)).tolist()
    printed = kotovec("classify", as_json=False)
    assert "TF-IDF, linear SVM: accuracy 1.000" in printed
    assert printed.count("precision  recall  f1") == 2


def test_classify_labels_texts_and_sources(trained, kotovec):
    answers = kotovec("classify", "Rivera riverb riverd riverg.", "unheard of")
    assert [answer["label"] for answer in answers] == ["river", None]
    add(trained, [Document("sporta sportb sportd sportg", "a")], "inbox")
    [answer] = kotovec("classify", "--apply-to", "inbox")
    assert (answer["id"], answer["label"]) == ("inbox:a", "sport")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["docs", "compare", "fruita", "unheard of"], "knows no word of 'unheard of'"),
        (["docs", "keywords", "!?"], "no word"),
        (["docs", "similar", "fruita", "--source", "nwes"], "The lake's are: news, wiki"),
        (["docs", "similar", "fruita", "--encoder", "dm"], "docs train --encoder dm"),
        (["docs", "embed", "out.csv"], r"ends in \.parquet"),
        (["docs", "map", "out.png"], r"ends in \.svg"),
        (["classify", "--source", "wiki"], "no documents with a label"),
    ],
)
def test_mistakes_get_a_reason(words, message, kotovec):
    with pytest.raises(KotovecError, match=message):
        kotovec(*words)


def test_a_maps_labels_stay_text_and_rare_ones_share_a_colour():
    labels = ["<script>&\x00"] * 2 + [f"label {n}" for n in range(30)]
    root = ET.fromstring(scatter(np.zeros((len(labels), 2)), labels))
    legend = [element.text for element in root.iterfind(".//{*}text")]
    assert (legend[0], legend[-1], len(legend)) == ("<script>&", OTHERS, len(COLOURS) + 1)


@pytest.mark.slow
def test_the_flow_trains_an_encoder_and_maps_with_it(trained, kotovec, prefect_server, tmp_path):
    choice = "--encoder", "dbow", "--source", "news"
    for words in (["train"], ["map", tmp_path / "map.svg"]):
        result = operating.kotovec(trained, "docs", *words, *choice)
        assert result.returncode == 0, result.stderr
    dots = ET.parse(tmp_path / "map.svg").findall(".//{*}circle")
    places = np.array([[float(dot.get("cx")), float(dot.get("cy"))] for dot in dots])
    colours = np.array([dot.get("fill") for dot in dots])
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 1e6 * np.eye(len(dots))
    assert (len(dots), len(set(colours))) == (60, 6)
    assert np.mean(colours[distances.argmin(axis=1)] == colours) > 0.9
    artifact = operating.Api(prefect_server).get("/artifacts/kotovec-document-map/latest")
    assert "data:image/svg+xml" in artifact["data"]


def test_embed_and_map_replace_only_their_own_files(trained, kotovec, tmp_path):
    for _ in range(2):
        kotovec("docs", "embed", tmp_path / "out.parquet", "--source", "news")
        draw_map(trained, "mean", "champion", "news", 5, tmp_path / "out.svg")
    pq.write_table(pa.table({"text": ["mine"]}), table := tmp_path / "mine.parquet")
    (logo := tmp_path / "logo.svg").write_text("<svg />")
    for command, path in (("embed", table), ("map", logo)):
        with pytest.raises(KotovecError, match="not an export"):
            kotovec("docs", command, path)
    with pytest.raises(KotovecError, match="not an export"):
        draw_map(trained, "mean", "champion", "news", 5, logo)
    assert (pq.read_table(table).column_names, logo.read_text()) == (["text"], "<svg />")
