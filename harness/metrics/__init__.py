"""Metrics: a batch of summaries in, named scores out."""
