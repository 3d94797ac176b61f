"""The one request path that serves every profile. `engine.py` lists its steps."""
