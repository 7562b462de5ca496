"""Frozen values. They are named tuples, which cost far less to import than dataclasses."""
