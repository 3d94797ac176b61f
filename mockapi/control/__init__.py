"""The `/_mock` API, its Python client and the dashboard."""
