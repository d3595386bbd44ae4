"""Bytes that are not in their file's encoding."""

import codecs

# Undecodable bytes become a lone surrogate, so that only their own record is dropped.
MARK_ERRORS = "kotovec.mark"
codecs.register_error(MARK_ERRORS, lambda error: ("\udcff", getattr(error, "end", 0)))


def is_decoded(*texts: str | None) -> bool:
    try:
        for text in filter(None, texts):
            text.encode()
    except UnicodeEncodeError:
        return False
    return True
