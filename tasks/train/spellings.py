"""Finds how the words of the new text are written, since the lake keeps only their tokens."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotovec.model.seen_spellings import SCHEMA, SeenSpellings
from kotovec.storage.text import Text
from kotovec.tasks.train.forms import Form, count_forms, stem, uncapitalised
from kotovec.tasks.train.lesson import Lesson
from kotovec.tasks.train.plan import Plan
from kotovec.text.spec import TokenizerSpec
from kotovec.word2vec.update.compounds import Compounder
from kotovec.word2vec.update.passage import Integers, Passage, positions, regrouped

# Sentences to look at for each word: in the whole text, and in each passage of it.
MIN_SAMPLE, MIN_PASSAGE_SAMPLE = 8, 2
# A word's sample is this over the size of the text, so a small text is searched closely.
EFFORT = 2_000_000


def seen_spellings(plan: Plan, lesson: Lesson) -> SeenSpellings:
    words, text, table = lesson.lexicon.vocabulary, plan.text, SCHEMA.empty_table()
    if plan.parent and plan.kind == "update":
        text, table = plan.new, _inherited(plan.parent.model.seen, len(plan.parent.model), lesson)
    # A numeral's spellings are endless, and of no use.
    is_word = np.append(~np.array(pc.utf8_is_digit(words), bool), False)
    total = plan.new_tokens.total() if plan.kind == "update" else int(lesson.counts.sum())
    compounder = Compounder(lesson.compounds, plan.spec.language)
    for passage in map(compounder, regrouped(text.passages())):
        share = len(passage.ids) / total
        size = max(MIN_PASSAGE_SAMPLE, share * max(MIN_SAMPLE, EFFORT / total))
        ids = positions(passage.words, words)
        ids[~is_word[ids]] = -1
        sample = _sample(passage, np.where(ids >= 0, size, 0.0), text, plan.spec)
        found = _search(passage, ids, _other_forms(table, words, ids), *sample, plan.spec)
        grouped = pa.concat_tables([table, *found]).group_by(SCHEMA.names[:3], use_threads=False)
        table = grouped.aggregate([("uses", "sum")]).rename_columns(SCHEMA.names)
    return SeenSpellings.of(table)


def _inherited(seen: SeenSpellings, parent_size: int, lesson: Lesson) -> pa.Table:
    new_ids = np.full(parent_size + 1, -1)
    new_ids[lesson.parent_rows] = np.arange(len(lesson.parent_rows))
    table = seen.renumbered(new_ids)
    # A spelling gives way to a new word that is spelled so.
    new_words = lesson.lexicon.vocabulary.filter(lesson.parent_rows < 0).cast(pa.large_string())
    return table.filter(pc.invert(pc.is_in(table["spelling"], new_words)))


def _other_forms(table: pa.Table, words: pa.Array, ids: Integers) -> dict[int, list[Form]]:
    """The forms known so far that are not simply the token."""
    table = table.filter(np.isin(table["id"], ids))
    table = table.filter(pc.not_equal(table["surface"], words.take(table["id"])))
    forms = defaultdict(list)
    for index, spelling, surface, _ in zip(*table.to_pydict().values(), strict=True):
        forms[index].append(Form(surface, spelling))
    return forms


def _search(
    passage: Passage,
    ids: Integers,
    known: dict[int, list[Form]],
    words: Integers,
    sentences: list[str],
    spec: TokenizerSpec,
) -> Iterator[pa.Table]:
    """Most words stand in all their sampled sentences as they are, and need no closer look."""
    tokens = passage.words.to_pylist()
    stems = np.array(list(map(stem, tokens)), object)
    is_literal = np.fromiter(map(str.__contains__, sentences, stems[words]), bool, len(words))
    sizes, counts = np.bincount(words, minlength=len(tokens)), passage.counts()
    is_varied = np.isin(ids, list(known))
    is_varied[words[~is_literal]] = True
    plain = (sizes > 0) & ~is_varied
    literal = passage.words.filter(plain)
    yield pa.table([ids[plain], literal, literal, counts[plain]], SCHEMA.names).cast(SCHEMA)
    rows, ends = [], np.cumsum(sizes)
    for word in np.flatnonzero(is_varied & (sizes > 0)):
        index, sample = int(ids[word]), sentences[ends[word] - sizes[word] : ends[word]]
        for form, times in count_forms(tokens[word], sample, known.get(index, []), spec).items():
            uses = counts[word] * times / len(sample)
            rows.append({"id": index, **form._asdict(), "uses": uses})
    yield pa.Table.from_pylist(rows, SCHEMA)


def _sample(
    passage: Passage, sizes: NDArray[np.float64], text: Text, spec: TokenizerSpec
) -> tuple[Integers, list[str]]:
    """Pairs of a word and a sentence of it, by word. Short ones, cheap to tokenise, come first."""
    chances = (sizes / passage.counts().clip(1)).astype(np.float32)
    draws = np.random.default_rng(0).random(len(passage.ids), np.float32)
    places = np.flatnonzero(draws < chances[passage.ids])
    words, rows = passage.ids[places], passage.sentences_at(places)
    order = np.argsort(words.astype(np.int64) << 32 | passage.lengths[rows])
    written = text.written(passage.keys[rows])
    if spec.language == "en":
        written = {key: uncapitalised(sentence) for key, sentence in written.items()}
    return words[order], list(map(written.__getitem__, passage.keys[rows[order]].tolist()))
