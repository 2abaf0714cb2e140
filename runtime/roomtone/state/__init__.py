"""Events, and the present state that screens show. Private."""
