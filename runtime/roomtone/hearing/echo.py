"""Evidence, from timing alone, of whether speech could be the speaker's own echo. No I/O."""

from roomtone.hearing.thresholds import FRAME_MS, Thresholds


class EchoEvidence:
    def __init__(self, limits: Thresholds) -> None:
        self.near_playback = False
        """The present speech is worth comparing with what was played."""
        self.over_playback = False
        self.broke_silence = False
        """Playback that got past the canceller would have been heard long before this speech."""
        self._limits = limits
        self._audible_at: int | None = None
        self._unheard_playback = 0

    def note_playback(self, now: int, *, audible: bool, heard: bool) -> None:
        if audible:
            self._audible_at = now
            self._unheard_playback += 0 if heard else FRAME_MS
        elif not self._played_within(self._limits.echo_suspected, now):
            self._unheard_playback = 0

    def speech_began(self, onset: int) -> None:
        self.near_playback = self._played_within(self._limits.echo_suspected, onset)
        self.over_playback = self._played_within(self._limits.echo_in_flight, onset)
        self.broke_silence = self._unheard_playback >= self._limits.canceller_proven
        self._unheard_playback = 0

    def speech_went_on(self, now: int) -> None:
        if self._audible_at == now:
            self.near_playback = self.over_playback = True

    @property
    def masked_since(self) -> int | None:
        """A canceller that is still learning may have hidden the present speech since then."""
        if self._audible_at is None or not self.near_playback:
            return None
        return self._audible_at + self._limits.echo_in_flight

    def outlasts_playback(self, last_speech: int) -> bool:
        return not self._played_within(self._limits.echo_lingers, last_speech)

    def _played_within(self, span: int, before: int) -> bool:
        return self._audible_at is not None and before - self._audible_at < span
