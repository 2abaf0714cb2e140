"""MicroPython runs this at power-on."""

import micropython
from firmware import Firmware

# Else one stray Ctrl-C byte would end the program. `Receiver` lets mpremote in instead.
micropython.kbd_intr(-1)
try:
    Firmware().run()
finally:
    micropython.kbd_intr(3)
