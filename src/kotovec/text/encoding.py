"""The encoding of a user's text file."""

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
LEGACY = {
    "ja": ["cp932", "euc_jis_2004", "iso2022_jp_2"],
    "zh": ["gb18030", "big5hkscs"],
    "en": ["cp1252"],
}


def detect_encoding(sample: bytes, language: str | None, *, is_word_list: bool = False) -> str:
    """Without a language, the encodings of all of them are tried."""
    import chardet  # Slow to import, and queries never get here.

    legacy = [name for each in LEGACY if language in (each, None) for name in LEGACY[each]]
    # chardet finds no match for a list of kana words, nor for UTF-8 with a stray byte.
    usual = legacy[0] if is_word_list else "utf-8"
    found = chardet.detect(
        sample, include_encodings=UNICODE + legacy, no_match_encoding=usual, compat_names=False
    )
    return found["encoding"] or "utf-8"
