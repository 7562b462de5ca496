"""What only Windows needs. It uses the standard library alone."""
