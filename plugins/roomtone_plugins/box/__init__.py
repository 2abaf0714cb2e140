"""The ESP32-S3-BOX-3, and the face that it shares with the console and with calls."""
