"""Limits, their windows, the meter and its headers. Time is passed in, as microseconds since the Unix epoch."""
