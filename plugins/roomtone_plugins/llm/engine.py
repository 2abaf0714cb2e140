"""llama.cpp's server. Runs in a child process."""

import os
import sys
from pathlib import Path

import xllamacpp

MOST_THREADS = 8
BATCH_TOKENS = 64
"""It notices a cancelled request only between batches."""


class Server:
    def __init__(self, model: Path, key: str, context_tokens: int, in_background: bool) -> None:
        if sys.platform != "win32":
            os.nice(19 if in_background else 15)  # Hearing and speaking come first.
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
