"""llama.cpp's server. Runs in a child process."""

import ctypes
import os
import platform
import sys
from pathlib import Path
from typing import Any

from roomtone import RoomtoneError

MOST_THREADS = 8
BATCH_TOKENS = 64
"""It notices a cancelled request only between batches."""
_CPU_INFO = Path("/proc/cpuinfo")
_WINDOWS_AVX2 = 40


def _lacks_avx2() -> bool:
    if platform.machine().lower() not in {"x86_64", "amd64"}:
        return False
    if sys.platform == "win32":
        return not ctypes.windll.kernel32.IsProcessorFeaturePresent(_WINDOWS_AVX2)
    return _CPU_INFO.exists() and b"avx2" not in _CPU_INFO.read_bytes().split()


def _load_library() -> Any:
    if _lacks_avx2():  # Even loading it can then end the process, with no word of why.
        raise RoomtoneError(
            "The embedded model needs a processor with AVX2, which this one lacks, so set "
            "llm.provider to a model server or to none."
        )
    try:
        import xllamacpp
    except ImportError as error:
        if "libgomp" not in str(error):
            raise
        raise RoomtoneError(
            "The embedded model needs libgomp, which on Debian or Ubuntu comes with "
            "`sudo apt install libgomp1`."
        ) from None
    return xllamacpp


class Server:
    def __init__(self, model: Path, key: str, context_tokens: int, in_background: bool) -> None:
        xllamacpp = _load_library()
        if sys.platform == "win32":  # Hearing and speaking come first.
            import psutil

            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(19 if in_background else 15)
        parameters = xllamacpp.CommonParams()
        parameters.model.path = str(model)
        parameters.hostnames = ["127.0.0.1"]
        parameters.port = 0
        parameters.api_keys = [key]
        parameters.ui = parameters.endpoint_slots = False
        parameters.offline = True
        parameters.verbosity = 1  # Errors only: more would put prompts in the log.
        parameters.n_ctx = context_tokens
        parameters.n_parallel = 1
        parameters.n_batch = parameters.n_ubatch = BATCH_TOKENS
        parameters.n_cache_reuse = 32  # When the oldest turn goes, the rest need not be read again.
        parameters.cache_ram_mib = 128 if in_background else 256
        for cpu in (parameters.cpuparams, parameters.cpuparams_batch):
            cpu.n_threads = min(max((os.cpu_count() or 1) // 2, 1), MOST_THREADS)
        self._server = xllamacpp.Server(parameters)

    def address(self) -> str:
        return str(self._server.listening_address)
