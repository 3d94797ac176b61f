"""Rules over a journal, which say how a client behaved."""
