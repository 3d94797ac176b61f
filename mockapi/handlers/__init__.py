"""What a handler is given, returns and raises."""
