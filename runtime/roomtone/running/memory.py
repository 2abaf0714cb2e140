"""Giving memory back to the system."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def return_freed_memory() -> None:
    """After work with large arrays, whose space glibc would otherwise keep."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
