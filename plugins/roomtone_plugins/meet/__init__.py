"""A Google Meet call as one more channel: a browser, captions, and rules for who may ask."""
