"""One account in a world of its own: plan, tokens, clock, counters, records, faults and journal."""
