import numpy as np
import pytest

from roomtone.understanding import ridge
from roomtone.understanding.ridge import KernelRidge


@pytest.fixture
def data():
    chance = np.random.default_rng(1)
    rows = chance.normal(size=(50, 8)).astype(np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), chance.random((50, 3), np.float32)


def test_solving_by_blocks_gives_the_same_weights(data, monkeypatch):
    whole = KernelRidge.fit(*data)
    monkeypatch.setattr(ridge, "BLOCK", 12)
    assert KernelRidge.fit(*data).weights == pytest.approx(whole.weights, abs=1e-3)


def test_kept_weights_are_used_only_while_they_are_whole_and_current(data, monkeypatch, tmp_path):
    monkeypatch.setattr(ridge, "model_cache", lambda: tmp_path)
    examples, targets = data
    first = KernelRidge.fit_once("it", examples, targets).weights
    assert KernelRidge.fit_once("it", examples, -targets).weights == pytest.approx(-first)
    (file,) = (tmp_path / "fitted").iterdir()
    file.write_bytes(file.read_bytes()[:200])
    assert KernelRidge.fit_once("it", examples, -targets).weights == pytest.approx(-first)
    monkeypatch.delattr(ridge, "_solve")
    assert KernelRidge.fit_once("it", examples, -targets).weights == pytest.approx(-first)
