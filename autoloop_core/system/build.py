"""When this copy was installed. An install from a clone changes the code and keeps the version."""

from pathlib import Path

# Read on import, so that a daemon keeps the time of the code that it started with.
INSTALLED = Path(__file__).stat().st_mtime
