"""Makes and scores the summaries of a suite."""
