"""The commands. Each imports what it needs inside its body, so that all start quickly."""
