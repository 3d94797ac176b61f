"""`mockapi check`: runs a client through scenarios, and gives a verdict."""
