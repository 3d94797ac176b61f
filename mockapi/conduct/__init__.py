"""Judging a client: rules over a journal, and `mockapi check`."""
