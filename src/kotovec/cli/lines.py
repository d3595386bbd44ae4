"""Lists that the user keeps in a text file."""

import sys
from pathlib import Path

from kotovec.errors import KotovecError
from kotovec.model.model import Model
from kotovec.text.encoding import detect_encoding


def read_lines(path: Path, model: Model) -> list[str]:
    """Without blank lines and comments. `-` is standard input."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    language = model.manifest.tokenizer.language if model.manifest.tokenizer else None
    encoding = detect_encoding(data, language, is_word_list=True)
    try:
        lines = data.decode(encoding).removeprefix("\ufeff").splitlines()
    except UnicodeError as error:
        raise KotovecError(f"Cannot read {path}. Save it as UTF-8 text.") from error
    return [line for line in map(str.strip, lines) if line and not line.startswith("#")]
