"""The default models' architectures, run on torch alone.

Importing transformers takes longer than scoring a short text. Tests hold these to its numbers.
"""
