"""Text files of words, which users type or save from a spreadsheet."""

from pathlib import Path

from kotovec.errors import KotovecError
from kotovec.text.encoding import detect_encoding


def decode_word_list(data: bytes, path: Path, language: str | None = None) -> str:
    try:
        text = data.decode(detect_encoding(data, language, is_word_list=True))
    except UnicodeError as error:
        raise KotovecError(f"Cannot read {path}. Save it as UTF-8 text.") from error
    return text.removeprefix("\ufeff").replace("\xa0", " ").replace("\u3000", " ")
