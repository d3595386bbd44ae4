"""One spelling for characters that look alike, and none for those that cannot be seen."""

import re
import unicodedata

# Controls other than white space, soft hyphens, zero-width and direction marks, variation
# selectors, tag characters, and the halves of a broken surrogate pair.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180b-\u180f\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_UNUSUAL = "[^\n -~、。「」『』ぁ-ゖァ-ー一-鿿]"
_UNUSUAL_RUN = re.compile(f"({_UNUSUAL}{_UNUSUAL}*)")  # `re` finds this sooner than with a plus.


def normalize(text: str) -> str:
    """NFKC of the visible characters. Leaving the usual ones alone is several times faster."""
    pieces = _UNUSUAL_RUN.split(text)
    pieces[1::2] = [unicodedata.normalize("NFKC", _INVISIBLE.sub("", run)) for run in pieces[1::2]]
    return unicodedata.normalize("NFC", "".join(pieces))
