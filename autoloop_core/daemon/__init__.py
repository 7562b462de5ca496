"""The lasting trio tasks."""
