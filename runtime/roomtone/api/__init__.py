"""The loopback API: its server, its routes and its client. Private."""
