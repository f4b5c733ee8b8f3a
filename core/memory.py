"""Settings of glibc's allocator. Other systems have none, and need none."""

import contextlib
import ctypes
import sys

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def give_back_large_blocks() -> None:
    """By default, glibc raises its threshold as large blocks are freed, and then keeps them."""
    _set(_M_MMAP_THRESHOLD, 1024**2)


def share_one_heap() -> None:
    """So that memory freed by one thread can serve another. Call it before any thread starts."""
    _set(_M_ARENA_MAX, 1)


def _set(option: int, value: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # musl
            ctypes.CDLL(None).mallopt(option, value)
