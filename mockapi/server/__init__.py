"""gunicorn and the socket."""
