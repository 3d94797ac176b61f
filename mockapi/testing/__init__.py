"""The pytest plugin and its time bridge. pytest imports this in every run, so it holds nothing."""
