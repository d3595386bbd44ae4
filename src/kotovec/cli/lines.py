"""Lists that the user keeps in a text file."""

import sys
from pathlib import Path

from kotovec.model.model import Model
from kotovec.model.word_lists import decode_word_list


def read_lines(path: Path, model: Model) -> list[str]:
    """Without blank lines and comments. `-` is standard input."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    lines = decode_word_list(data, path, model.manifest.language or None).splitlines()
    return [line for line in map(str.strip, lines) if line and not line.startswith("#")]
