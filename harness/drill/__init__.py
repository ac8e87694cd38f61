"""A test of the gate itself: known damage to the baseline's summaries, and what catches it."""
