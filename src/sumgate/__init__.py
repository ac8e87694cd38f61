"""An evaluation harness and regression gate for summarization."""
