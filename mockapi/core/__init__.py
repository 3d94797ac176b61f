"""Errors, replies, settings, wording and time. It imports nothing else of ours."""
