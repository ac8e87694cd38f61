"""Analyses of run records and of judges. None of them calls a summarizer."""
