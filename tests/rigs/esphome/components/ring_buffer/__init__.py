"""ESPHome's own needs FreeRTOS."""
