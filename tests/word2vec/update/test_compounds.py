import re

from hypothesis import given
from hypothesis import strategies as st

from kotovec.word2vec.update.compounds import is_written_whole

PARTS = st.lists(st.sampled_from(["新", "a", "ab", "1"]), min_size=2, max_size=3).map(tuple)
PIECES = st.lists(st.sampled_from(["新", "A", "b", "1", "-", "・", " ", "、", "."]), max_size=4)


@given(PARTS, PIECES, st.lists(st.sampled_from(["", "-", "・", "、", "  "]), min_size=2), PIECES)
def test_a_name_is_written_whole_if_only_a_joiner_parts_it(parts, before, between, after):
    name = "".join(part + gap for part, gap in zip(parts[:-1], between, strict=False)) + parts[-1]
    sentence = "".join([*before, name.upper(), *after])
    opening = "(?<![a-z0-9])" if parts[0].isascii() else ""
    closing = r"(?![a-z0-9]|[.-]\d)" if parts[-1].isascii() else ""
    expected = re.search(opening + "[ ・=-]?".join(parts) + closing, sentence, re.IGNORECASE)
    assert is_written_whole(parts, [sentence + "。" * n for n in range(3)]) == bool(expected)
