from tests.console.browser import browser, open_console  # noqa: F401
