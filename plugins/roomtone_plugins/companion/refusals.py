"""Named failures. The extension has more, in refusal.js."""

from roomtone import ConflictError

_SENTENCES = {
    "relay_off": "No browser is paired. Pair one in the console's Browser panel.",
    "extension_disconnected": "The browser extension is not connected. Open the browser, or pair "
    "it from the Roomtone button.",
    "tab_not_shared": "No tab is shared. Share one from the Roomtone button in the browser.",
    "new_origin": "The tab has moved to a site that is not shared. Share that site from the "
    "Roomtone button.",
    "tab_busy": "A flow is working in that tab.",
    "tab_changed": "Another shared tab has come to the front, so nothing was done.",
    "action_timeout": "The browser did not answer in time.",
    "connection_lost": "The connection to the browser was lost.",
}


class BrowserError(ConflictError):
    def __init__(self, code: str, sentence: str = "") -> None:
        self.code = code
        self.sentence = sentence or _SENTENCES[code]
        super().__init__(f"{code}: {self.sentence}")

    @property
    def leaves_doubt(self) -> bool:
        """The action may have taken effect."""
        return self.code in {"action_timeout", "connection_lost", "other_extension"}
