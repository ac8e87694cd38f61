"""What is kept on disk: run records, baselines, their history, and the cache."""
