"""The calendar: files, feeds, CalDAV and Home Assistant, and the morning briefing."""
