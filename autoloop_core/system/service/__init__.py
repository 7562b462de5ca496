"""The per-user service: a module for each system's manager, and the files that the service keeps."""
