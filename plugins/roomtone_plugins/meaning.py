"""The sentence encoder: all-MiniLM-L6-v2, quantised, on onnxruntime."""

import os
import tempfile
import zipfile
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np
import trio

from roomtone import Encoder, Host, ModelSource, Providers, Samples, Settings, hookimpl

SOURCE = ModelSource("Xenova/all-MiniLM-L6-v2", ("onnx/model_quantized.onnx", "tokenizer.json"))
LONGEST_TOKENS = 128
AT_A_TIME = 20
"""Between so many sentences, a request or a cancellation gets its turn."""
MOST_KEPT = 20_000


class MeaningSettings(Settings):
    provider: str = "minilm"
    """Which encoder matches sentences to skills by meaning, or `none` for templates alone."""


class MiniLm:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        model = str(folder / "model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_TOKENS)
        self._kept = folder / "examples.npz"

    async def encode(self, sentences: Sequence[str], *, keep: bool = False) -> Samples:
        known = await trio.to_thread.run_sync(self._load) if keep else {}
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]
        for start in range(0, len(new), AT_A_TIME):
            known |= await trio.to_thread.run_sync(self._encode, new[start : start + AT_A_TIME])
        if keep and new:
            await trio.to_thread.run_sync(self._save, known)
        return np.array([known[sentence] for sentence in sentences], np.float32)

    def _encode(self, sentences: Sequence[str]) -> dict[str, Samples]:
        """One at a time: the model's quantisation would make each depend on the rest of a batch."""
        vectors = {}
        for sentence in sentences:
            ids = np.array([self._tokenizer.encode(sentence).ids], np.int64)
            given = {"input_ids": ids, "attention_mask": 1 + 0 * ids, "token_type_ids": 0 * ids}
            mean = self._session.run(None, given)[0][0].mean(axis=0)
            vectors[sentence] = mean / np.linalg.norm(mean)
        return vectors

    def _load(self) -> dict[str, Samples]:
        with (
            suppress(OSError, ValueError, KeyError, zipfile.BadZipFile),
            np.load(self._kept) as kept,
        ):
            return dict(
                zip(kept["text"].tobytes().decode().split("\n"), kept["vectors"], strict=True)
            )
        return {}

    def _save(self, known: dict[str, Samples]) -> None:
        """It is only a cache, so a full or read-only disk costs nothing but time."""
        sentences = list(known)[-MOST_KEPT:]
        text = np.frombuffer("\n".join(sentences).encode(), np.uint8)
        with suppress(OSError), tempfile.TemporaryDirectory(dir=self._kept.parent) as folder:
            draft = Path(folder, self._kept.name)
            np.savez(draft, text=text, vectors=[known[sentence] for sentence in sentences])
            draft.replace(self._kept)


_open = cache(MiniLm)  # Tests start hundreds of assistants in one process.


@hookimpl
def register_settings() -> type[Settings]:
    return MeaningSettings


@hookimpl
def register_encoder(host: Host) -> Providers[Encoder]:
    @asynccontextmanager
    async def minilm() -> AsyncIterator[Encoder]:
        yield await trio.to_thread.run_sync(_open, await host.fetch_model(SOURCE))

    return {"minilm": minilm}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    async def encoder() -> str:
        if not host.has_model(SOURCE):
            return f"{SOURCE.repository} will be downloaded on the first run"
        model = await trio.to_thread.run_sync(_open, await host.fetch_model(SOURCE))
        await model.encode(["hello"])
        return f"{SOURCE.repository} runs"

    return {"encoder": encoder} if host.settings(MeaningSettings).provider == "minilm" else {}
