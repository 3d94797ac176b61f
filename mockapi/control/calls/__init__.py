"""The control calls. Each module has the functions for the file of its name in `openapi/control/`."""
