"""Schedules: making one from text, and when it fires. Times are seconds since the epoch."""

from .making import make, tidy
from .slots import is_once, next_after, runs_per_day, shortest_gap, slots_between, upcoming
from .zones import moment, moment_after

__all__ = [
    "is_once",
    "make",
    "moment",
    "moment_after",
    "next_after",
    "runs_per_day",
    "shortest_gap",
    "slots_between",
    "tidy",
    "upcoming",
]
