"""English as people say it: numbers, lengths of time, moments and the slots that hold them."""
