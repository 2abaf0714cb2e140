"""The host's side of the ESP32-S3-BOX-3: its face, its link and its flashing.

It works without the assistant. The names in `__all__` are public, and every submodule is private.
"""

import lazy_loader

# `__init__.pyi` lists the public names. Each is imported on first use, to keep start-up quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
