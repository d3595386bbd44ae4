"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import triton

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(*numbers: str) -> Callable[[Callable[..., None]], Any]:
    """Launched from Python. Triton would compile it again for some values of the `numbers`."""
    return cast(Callable[..., Any], triton.jit(do_not_specialize=numbers))


def inlined(function: Function) -> Function:
    """Callable only from kernels."""
    return cast(Function, triton.jit(function))
