"""The MicroPython program on the BOX-3. Every other file here goes to the root of its flash."""
