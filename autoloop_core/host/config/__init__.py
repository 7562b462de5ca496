"""The configuration file. `reload` is light; the others import pydantic, and run only on a change."""
