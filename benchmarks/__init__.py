"""Run each as `python -m benchmarks.NAME --recordings DIR`. docs/performance.md has the figures."""

import os

os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"  # Or they would pause the developer's music.
