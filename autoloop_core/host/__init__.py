"""Configuration, secrets and plugin loading."""
