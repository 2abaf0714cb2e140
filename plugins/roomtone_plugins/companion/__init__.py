"""Works in a browser tab that the user shares, through an extension and a loopback relay."""
