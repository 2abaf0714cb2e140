from roomtone import Settings


class MeetSettings(Settings):
    browser: str = ""
    """The Chrome or Chromium that joins calls. By default, whichever is installed."""
    speak_in_room: bool = False
    """Play what it says in a call on this machine's speaker too."""
