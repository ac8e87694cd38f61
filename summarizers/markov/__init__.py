"""The Markov-cluster pipeline: cluster the chunks, then order the clusters by their transitions."""

from sumgate.summarizers.markov.path import most_probable_path

__all__ = ["most_probable_path"]
