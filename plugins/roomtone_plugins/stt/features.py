"""Whisper's log-mel spectrogram."""

import runpy
from importlib.metadata import distribution

from roomtone import Samples


class LogMel:
    def __init__(self, bands: int) -> None:
        # Run by path: importing the package would bring in 40 MB that nothing here uses.
        module = distribution("faster-whisper").locate_file("faster_whisper/feature_extractor.py")
        self._extractor = runpy.run_path(str(module))["FeatureExtractor"](feature_size=bands)

    def __call__(self, samples: Samples) -> Samples:
        features: Samples = self._extractor(samples, padding=0)
        return features
