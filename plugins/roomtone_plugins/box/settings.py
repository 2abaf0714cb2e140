from datetime import time

from roomtone import Settings, TimeOfDay


class BoxSettings(Settings):
    port: str = ""
    """The BOX-3's serial port. Empty finds it by its USB id."""
    dark_from: TimeOfDay | None = None
    """From this time of day, such as 22:00, the screen goes dark whenever it would dim."""
    dark_until: TimeOfDay = time(7)
    """When the night ends."""
