"""Async jobs that need no daemon around them."""
