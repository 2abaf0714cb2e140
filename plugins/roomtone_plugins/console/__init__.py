"""The web console: a page on the assistant's API, to which plugins add panels."""
