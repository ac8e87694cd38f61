"""What a run will cost and what its gate can detect, worked out before any call."""
