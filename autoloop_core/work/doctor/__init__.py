"""Tests what the configuration names. It calls no model, sends no message and changes no state."""
