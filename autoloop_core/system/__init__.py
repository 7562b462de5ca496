"""What differs by operating system: paths, the wake-up and the process guard."""
