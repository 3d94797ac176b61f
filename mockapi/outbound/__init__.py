"""Webhook deliveries and the upstream: the only code that opens a connection."""
