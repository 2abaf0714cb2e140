"""One clean channel from whatever a microphone or a file gives."""

import numpy as np

from roomtone.audio.pcm import Samples

MEMORY_SECONDS = 1.0
OPPOSED = -0.5
"""A channel that is correlated with the first by less than this is wired the other way round."""


class MonoMixer:
    """Takes off any DC offset, and turns inverted channels over, which would cancel in the mix."""

    def __init__(self, rate: int) -> None:
        self._memory = MEMORY_SECONDS * rate
        self._frames = 0
        self._offset = self._power = self._agreement = np.zeros(1, np.float32)

    def mix(self, channels: Samples) -> Samples:
        """`channels` is the next block, with a row for each."""
        count = channels.shape[1]
        if not count:
            return np.zeros(0, np.float32)
        if len(channels) != len(self._offset):
            self._frames = 0
            self._offset = self._power = self._agreement = np.zeros(len(channels), np.float32)
        self._frames += count
        weight = min(count / min(self._frames, self._memory), 1)
        self._offset = self._offset + weight * (channels.mean(axis=1) - self._offset)
        centred = channels - self._offset[:, np.newaxis]
        self._power = (1 - weight) * self._power + (centred * centred).sum(axis=1)
        self._agreement = (1 - weight) * self._agreement + centred @ centred[0]
        inverted = self._agreement < OPPOSED * np.sqrt(self._power * self._power[0])
        gains = np.where(inverted, -1, 1).astype(np.float32) / len(channels)
        # A muted microphone's exact zeros must stay so: they are how it is known to be muted.
        mixed: Samples = gains @ centred if channels.any() else channels[0]
        return mixed
