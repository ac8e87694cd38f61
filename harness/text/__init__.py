"""Sentences, words, numbers and chunks, in any script."""
