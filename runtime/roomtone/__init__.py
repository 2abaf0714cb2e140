"""Roomtone's API for plugin authors.

`__init__.pyi` lists the public names. Every submodule but `events` and `testing` is private.
"""

import lazy_loader

# Each is imported on first use, so that `roomtone stop` and the child processes start without
# Trio, numpy or pydantic.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
