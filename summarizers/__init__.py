"""Reference summarizers, one strategy a file."""
