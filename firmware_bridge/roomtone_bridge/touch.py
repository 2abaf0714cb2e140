"""Where a question's buttons are."""

NO_BUTTON = (12, 182, 154, 230)
YES_BUTTON = (166, 182, 308, 230)
