"""Running the daemon as a service: its environment, and starting and stopping it."""
