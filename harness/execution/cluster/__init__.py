"""One run on many Dask workers.

The process that was started coordinates: it holds the cache, the budget and the concurrency
limits. Each worker runs one long task, which makes summaries, scores and requests when asked.
"""
