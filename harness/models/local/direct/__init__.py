"""The default models' architectures, run on torch alone.

Importing transformers takes longer than scoring a short text. Tests hold these to its numbers.
"""

from collections.abc import Mapping, Sequence

Inputs = Mapping[str, Sequence[Sequence[int]]]
"""A batch without padding, under the names that transformers uses, such as `input_ids`."""
