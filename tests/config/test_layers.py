import re
from typing import get_args

import pytest
import yaml

from kotovec.config.layers import parse_assignments, resolve
from kotovec.config.settings import Preset
from kotovec.config.template import render_template
from kotovec.errors import KotovecError
from kotovec.storage.workspace import Workspace


def open_with(root, text, *assignments):
    (root / "kotovec.yaml").write_text(text, encoding="utf-8")
    return Workspace.open(root, parse_assignments(assignments)).settings


def test_overrides_beat_the_file_which_beats_the_preset(tmp_path):
    text = "preset: ja-nouns-verbs\ntrain: {dim: 64, window: 2}"
    train = open_with(tmp_path, text, "train.window=3", "train.sample=1e-5").train
    assert (train.epochs, train.dim, train.window, train.sample) == (5, 64, 3, 1e-5)


def test_without_a_file_nothing_is_downloaded_or_crawled(workspace):
    assert (workspace.settings.corpora, workspace.settings.sites) == ((), ())


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("train.windw=3", "Did you mean train.window?"),
        ("dim=3", "Did you mean train.dim?"),
        ("train.dim=-1", "train.dim = -1"),
        ("train.dim", "KEY=VALUE"),
        ("preset=fr", "Choose from ja"),
        ("train.dim=[", "not valid"),
        ("serve.update=3:30", "serve.update = 3:30"),
    ],
)
def test_a_bad_setting_names_its_cause(assignment, message):
    with pytest.raises(KotovecError, match=re.escape(message)):
        resolve(parse_assignments([assignment]))


def test_values_are_read_as_they_are_written(tmp_path):
    text = "text: {stop_words: [no, on, 007]}\ncorpora: [{path: 2024-01-05, source: 3.10}]"
    settings = open_with(tmp_path, text, "serve.crawl=*/5 * * * *", "serve.update=")
    assert tuple(settings.text.stop_words) == ("no", "on", "007")
    assert (settings.corpora[0].path, settings.corpora[0].source) == ("2024-01-05", "3.10")
    assert (settings.serve.crawl, settings.serve.update) == ("*/5 * * * *", None)


def test_case_and_width_do_not_matter_in_choices_or_layout(tmp_path):
    typed = "preset:\u3000ＪＡ\ntrain:\n\u00a0\u00a0algorithm: CBOW\ntext: {split_mode: a}"
    clean = "preset: ja\ntrain: {algorithm: cbow}\ntext: {split_mode: A}"
    assert open_with(tmp_path, typed) == open_with(tmp_path, clean)


def test_a_section_may_be_pasted_above_or_below_the_template(tmp_path):
    template = render_template("ja", {"crawl": {"depth": "1"}}, news=False)
    settings = open_with(tmp_path, f"train:\n  dim: 8\n{template}crawl:\n  delay: 9\n")
    assert (settings.train.dim, settings.crawl.depth, settings.crawl.delay) == (8, 1, 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train: {dim: 8}\ntrain: {dim: 9}", "line 2, .*dim is also set further up"),
        ("sites: [a.example]\n\nsites: [b.example]", "line 3, .*sites is also set"),
        ("serve:\n  crawl: */5 * * * *", "line 2, .*needs quotes"),
        ("train:\n\tdim: 8", "line 2"),
        ("- a", "key: value"),
    ],
)
def test_a_mistake_in_the_file_is_located(tmp_path, text, message):
    with pytest.raises(KotovecError, match=message):
        open_with(tmp_path, text)


def test_the_templates_schedules_survive_the_usual_edit(tmp_path):
    text = re.sub(r"# (crawl: .?)0 ", r"\1*/5 ", render_template("ja", {}, news=False))
    assert open_with(tmp_path, text).serve.crawl == "*/5 * * * *"


@pytest.mark.parametrize("preset", get_args(Preset))
def test_the_template_means_the_same_with_every_comment_switched_on(tmp_path, preset):
    text = render_template(preset, {}, news=True)
    uncommented = re.sub(r"(?m)^( *)# ", r"\1", text)
    assert open_with(tmp_path, uncommented) == open_with(tmp_path, text)


def test_news_sites_are_switched_on_only_when_asked_for():
    sites = [
        yaml.safe_load(render_template("ja", {}, news=n)).get("sites", []) for n in (False, True)
    ]
    assert list(map(len, sites)) == [0, 9]
