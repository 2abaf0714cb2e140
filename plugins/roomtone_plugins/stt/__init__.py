"""Speech recognition with Whisper on CTranslate2."""
