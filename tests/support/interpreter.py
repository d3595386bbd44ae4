"""Importing this skips a test module without the cuda extra, and else turns the interpreter on."""

import os
from importlib.util import find_spec

import pytest

if not (find_spec("torch") and find_spec("triton")):
    pytest.skip("needs the cuda extra", allow_module_level=True)
os.environ["TRITON_INTERPRET"] = "1"  # Triton reads it on import.
