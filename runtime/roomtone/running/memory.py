"""Giving memory back to the system."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def return_freed_memory() -> None:
    """After work with large arrays, whose space glibc would otherwise keep."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def share_one_heap() -> None:
    """Each thread would otherwise get its own, and those held 50 MB that trimming did not free."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
