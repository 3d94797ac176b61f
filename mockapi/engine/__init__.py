"""The request path: begin, respond and finish."""
