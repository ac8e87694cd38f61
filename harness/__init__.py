"""The engine: suites, documents, models, judges, metrics, the runner and the gate."""
