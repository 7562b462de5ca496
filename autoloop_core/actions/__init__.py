"""Each thing a person or plugin can do, once: read, decide and append in one transaction."""
