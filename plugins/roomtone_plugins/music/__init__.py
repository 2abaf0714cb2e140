"""Music: through MPD, the desktop's player, and Home Assistant's media players."""
