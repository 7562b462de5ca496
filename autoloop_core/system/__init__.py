"""What differs by operating system: paths, files, the wake-up, and how a child starts and is guarded."""
