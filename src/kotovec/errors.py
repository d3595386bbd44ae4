"""Failures that the user can correct."""

import errno

DISK_FULL = (
    "The disk is full. What was stored is safe. Free some space, such as with "
    "`kotovec models prune --keep 2`, and try again."
)


class KotovecError(Exception):
    """Names the cause and the next step. Shown without a traceback, and never retried."""


def is_disk_full(error: object) -> bool:
    # NumPy reports a short write as "8 requested and 2 written", with no number.
    return isinstance(error, OSError) and (
        error.errno in (errno.ENOSPC, errno.EDQUOT) or " requested and " in str(error)
    )


def message_of(error: KotovecError | OSError) -> str:
    return DISK_FULL if is_disk_full(error) else str(error)
