"""The microphone and the speaker, through PortAudio."""
