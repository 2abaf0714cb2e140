"""The places where a conversation happens. Private."""
