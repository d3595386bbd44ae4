"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts, whose atomics threads would contend
# for. Fast maths stops short of assuming finite values: divergence must stay visible.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "arcp"},
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Callable from Python, without the GIL. Cached beside the package, else in the user's home."""
    try:
        return cast(Function, njit(function, nogil=True, cache=True, **_OPTIONS))
    except RuntimeError:  # Neither place is writable.
        return cast(Function, njit(function, nogil=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """Callable only from kernels."""
    return cast(Function, njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))
