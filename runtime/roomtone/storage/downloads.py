"""The model cache. A model is there whole, or not at all.

huggingface-hub would replace only the two last functions here. Its downloads block, so they cannot
be cancelled, and over HTTP it checks a file's size but not its hash.
"""

import hashlib
import os
import re
import shutil
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import quote

import trio

from roomtone.errors import RoomtoneError, describe
from roomtone.events import Download, Event, Notice
from roomtone.running.workers import open_worker

if TYPE_CHECKING:
    import httpx

_REFUSALS = {401, 403, 404, 451}
_PROGRESS_SECONDS = 0.5


class ModelRefusedError(RoomtoneError):
    """The hub was reached, and would not hand out the model."""


@dataclass(frozen=True)
class ModelSource:
    """Files of a Hugging Face repository, or of a local folder that needs converting."""

    repository: str | Path
    files: Sequence[str]
    converter: str | None = None
    """A function ("package.module:name") of a source and a target folder, run once in a child."""


def cached_at(source: ModelSource, cache: Path) -> Path:
    identity = f"{source.repository} {' '.join(source.files)} {source.converter}"
    if isinstance(source.repository, Path):  # Its files can change under the same name.
        identity += str([(source.repository / f).stat().st_mtime_ns for f in source.files])
    label = re.sub(r"[^\w.-]", "_", PurePosixPath(source.repository).name)
    return cache / f"{label}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"


async def fetch(source: ModelSource, cache: Path, emit: Callable[[Event], None]) -> Path:
    """The folder that holds the model, made on first use."""
    folder = cached_at(source, cache)
    if folder.exists():
        return folder
    try:
        async with _workspace(folder) as workspace:
            if not folder.exists():  # Another process may have made it while we waited.
                (await _build(source, workspace, emit)).rename(folder)
    except OSError as error:
        raise RoomtoneError(f"Could not save {source.repository}: {describe(error)}.") from error
    return folder


@asynccontextmanager
async def _workspace(folder: Path) -> AsyncIterator[Path]:
    """An empty scratch folder that only this process uses, and that never outlives the block."""
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    workspace = folder.with_name(f".{folder.name}.partial")
    lock = FileLock(folder.with_name(f".{folder.name}.lock"), blocking=False)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            await trio.sleep(0.5)
    try:
        await trio.to_thread.run_sync(shutil.rmtree, workspace, True)  # Left by a killed process.
        workspace.mkdir()
        yield workspace
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(shutil.rmtree, workspace, True)
        lock.release()


async def _build(source: ModelSource, workspace: Path, emit: Callable[[Event], None]) -> Path:
    result = workspace / "original"
    result.mkdir()
    for file in source.files:
        target = result / PurePosixPath(file).name
        if isinstance(source.repository, Path):
            await trio.to_thread.run_sync(shutil.copy, source.repository / file, target)
        else:
            await _download(source.repository, file, target, emit)
    if source.converter:
        emit(Notice(f"Converting {source.repository}. This happens once."))
        original, result = result, workspace / "converted"
        result.mkdir()
        try:
            async with open_worker(source.converter, original, result):
                pass
        except RoomtoneError as error:
            raise RoomtoneError(f"Could not convert {source.repository}: {error}") from error
    await trio.to_thread.run_sync(_flush_to_disk, result)
    return result


def _flush_to_disk(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("ab") as file:
            os.fsync(file.fileno())


async def _download(
    repository: str, file: str, target: Path, emit: Callable[[Event], None]
) -> None:
    import httpx

    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "true", "yes", "on"}:
        raise RoomtoneError(f"{repository} is not downloaded yet, and HF_HUB_OFFLINE is set.")
    url = f"{hub}/{quote(repository)}/resolve/main/{quote(file)}"
    timeout = httpx.Timeout(float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", 30)), connect=15)
    # Building a client loads the certificate store, which is too slow for the event loop.
    client = await trio.to_thread.run_sync(lambda: httpx.AsyncClient(timeout=timeout))
    try:
        async with client, client.stream("GET", url, follow_redirects=True) as response:
            if response.is_error:
                kind = ModelRefusedError if response.status_code in _REFUSALS else RoomtoneError
                raise kind(f"{hub} refused {repository}/{file} (HTTP {response.status_code}).")
            await _save(response, f"{repository}/{target.name}", target, emit)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise RoomtoneError(
            f"Could not reach {hub} to download {repository}. The first run needs the network."
        ) from error
    except httpx.HTTPError as error:
        raise RoomtoneError(
            f"The download of {repository} was cut short. Check the network and try again."
        ) from error


async def _save(
    response: "httpx.Response", name: str, target: Path, emit: Callable[[Event], None]
) -> None:
    total = int(response.headers.get("content-length", 0)) or None
    digest = hashlib.sha256()
    report_at = 0.0
    try:
        async with await trio.open_file(target, "wb") as file:
            async for chunk in response.aiter_bytes(1 << 18):
                await file.write(chunk)
                digest.update(chunk)
                if trio.current_time() >= report_at:
                    report_at = trio.current_time() + _PROGRESS_SECONDS
                    emit(Download(name, response.num_bytes_downloaded, total))
    finally:
        emit(Download(name, response.num_bytes_downloaded, total, finished=True))
    # The hub's first answer tags a large file with its SHA-256. Its CDN's tags mean other things.
    headers = (response.history or [response])[0].headers
    tag = headers.get("x-linked-etag") or ("" if response.history else headers.get("etag", ""))
    if (expected := re.search(r"\b[0-9a-f]{64}\b", tag)) and expected[0] != digest.hexdigest():
        raise RoomtoneError(f"{name} arrived damaged. Try again.")
