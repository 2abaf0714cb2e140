"""ESPHome voice devices, as the microphones and speakers of rooms."""
